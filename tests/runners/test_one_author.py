"""One author's jobs may share a process. Nobody else's do."""

from dataclasses import replace

import pytest

from pyported.runners import Call, Job, Program, Runner
from tests.runners.programs import python, value

pytestmark = pytest.mark.parity


def run(runner, program, function, **options):
    return runner.run(program, [Job(function, [Call(())], **options)])[0][0]


def octave_program(**bodies):
    files = {f"{name}.m": f"function y = {name}()\n{body}\nend" for name, body in bodies.items()}
    return Program("octave", {name: text.encode() for name, text in files.items()})


@pytest.mark.parametrize(
    ("program", "function"),
    [
        (octave_program(f="y = getpid();"), "f"),
        (Program("python", {"f.py": b"from os import getpid"}), "f.py:getpid"),
    ],
)
def test_a_process_is_shared_only_inside_one_block_and_never_after_a_loan(
    runner, program, function
):
    more = Program(program.language, {**program.files, "lent.txt": b""})
    with runner.one_author():
        first = value(run(runner, program, function))
        assert value(run(runner, program, function)) == first
        assert value(run(runner, program, function, overrides={"g": 1})) == first
        after_lent = value(run(runner, program, function))
        with_more = value(run(runner, more, function))
    with runner.one_author():
        next_author = value(run(runner, more, function))
    assert len({first, after_lent, with_more, next_author}) == 4


@pytest.mark.parametrize("lock", ["", "mlock ();"])
def test_a_lent_function_takes_the_place_of_one_that_has_run(runner, lock):
    remembering = "persistent h = @g; persistent first = g(); y = [first, g(), h(), getpid()];"
    own = replace(octave_program(f=remembering, g=f"{lock} y = 1;"), usual_names=True)
    files = own.files | octave_program(g="y = 2;").files
    lent = replace(own, files=files, provided=frozenset({"g.m"}))
    with runner.one_author():
        before, during, after = (run(runner, each, "f").values[0][0] for each in (own, lent, own))
    assert [list(each[:3]) for each in (before, during, after)] == [[1] * 3, [2] * 3, [1] * 3]
    assert (during[3] == before[3]) == (not lock)
    assert after[3] != during[3]


@pytest.mark.parametrize(
    "body",
    [
        "global g; g = 1; rand(5); warning('error', 'Octave:singular-matrix');",
        "clear all; fclose('all');",
        "rmpath('/box/code');",
        "cd /box;",
        "builtin('exit');",
        "while true, end",
    ],
)
def test_what_one_function_does_costs_the_next_nothing(runner, body):
    honest = "global g; [1 1; 1 1] \\ [1; 1]; y = [pwd(), mat2str([numel(g), rand()])];"
    program = octave_program(rough=f"{body}\ny = 1;", honest=honest)
    alone = value(run(runner, program, "honest"))
    with runner.one_author():
        run(runner, program, "rough", seconds=0.2)
        assert value(run(runner, program, "honest")) == alone


def test_with_one_source_a_worker_is_kept_until_a_file_is_left():
    with Runner(one_source=True) as runner:
        first = value(python(runner, "os.mkdir('d'); os.rmdir('d'); return os.getpid()"))
        assert value(python(runner, "os.mkdir('d'); return os.getpid()")) == first + 1
        assert value(python(runner, "return os.path.exists('d')")) == 0


def test_with_one_source_each_job_sees_its_own_files_though_the_listing_is_kept():
    def function(name, body):
        return f"function y = {name}()\n y = {body};\nend\n".encode()

    steps = [
        ({"f.m": function("f", "1")}, 1),
        ({"f.m": function("f", "2")}, 2),
        ({"f.m": function("f", "mean()"), "mean.m": function("mean", "3")}, 3),
        ({"f.m": function("f", "mean()"), "mean.m": function("mean", "4")}, 4),
        ({"f.m": function("f", "mean([4 6])")}, 5),
        ({"f.m": function("f", "g()"), "private/g.m": function("g", "6")}, 6),
        ({"f.m": function("f", "h()"), "private/h.m": function("h", "7")}, 7),
        ({"f.m": function("f", "fork()"), "fork.m": function("fork", "8")}, 8),
        ({"f.m": function("f", "puts()"), "puts.m": function("puts", "9")}, 9),
        ({"f.m": function("f", "exist('puts')")}, 5),
    ]
    with Runner(one_source=True) as runner:
        for files, expected in steps:
            [[outcome]] = runner.run(Program("octave", files), [Job("f", [Call(())])])
            assert outcome.values == (expected,), outcome
