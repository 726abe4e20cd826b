import pytest

from pyported.api import migrate as migrate_command
from tests.grade.classes import write_assignment
from tests.migrate.folders import migrate, write


def twice(opening, closing, before="", answer="y = 2 * x + 17;", after=""):
    body = f"{before}\n{opening}\n{answer}\n{closing}\n"
    return f"function y = twice(x)\n% Doubles x.\ny = 0;\n{body}end\n{after}"


MARKERS = "%%% START CODE HERE %%%", "%%% END CODE HERE %%%"


def test_the_starter_file_holds_no_solution(cli, tmp_path):
    # The module of `code` is `code_`, as the standard library has one of that name.
    given = "function y = code(word)\n% code('abc')\ny = word(1) + 1;"
    write(tmp_path, {"twice.m": twice(*MARKERS), "code.m": given})
    result = cli("migrate", tmp_path, "-o", tmp_path / "out", "--starter")
    assert "17" in (tmp_path / "out/twice.py").read_text()
    starter = (tmp_path / "out/starter/twice.py").read_text()
    assert "17" not in starter
    assert "START CODE HERE" in starter
    assert "def code(word: str):" in (tmp_path / "out/starter/code_.py").read_text()
    assert result.output.count("no block is marked in it") == 1


def test_no_way_of_marking_leaves_the_solution(runner, tmp_path):
    texts = [
        twice("% your answer goes here", "% ---"),
        twice("% fill in below", "% END SOLUTION"),
        twice("", "", answer="y = 2 * x + 17;  % YOUR CODE HERE"),
        twice(*MARKERS, before="y = 2 * x + 17;", answer="y = y * 1;"),
        twice(*MARKERS, answer="y = inner(x);", after="function y = inner(x)\ny = x + 17;\nend"),
        "function y = twice(x)\n% BEGIN SOLUTION\n% add 17\ny = x + 17;\n% END SOLUTION\n",
    ]
    files = {f"f{n}.m": text.replace("twice", f"f{n}") for n, text in enumerate(texts)}
    migrated = migrate(runner, tmp_path, files, starter=True)
    assert [name for name, item in migrated.items() if "17" in item.starter] == []
    assert len(migrated) == len(texts)


@pytest.mark.parametrize("others", [{}, {"known.m": twice(*MARKERS).replace("twice", "known")}])
def test_a_marker_that_we_do_not_know_hands_out_no_solution(tmp_path, others):
    files = {"twice.m": twice("% >>> task 1", "% <<<"), "task.m": "% >>> task 2\ny = 17\n"}
    write(tmp_path, files | others)
    migrate_command(tmp_path, tmp_path / "out", starter=True)
    handed_out = {path.name: path.read_text() for path in tmp_path.glob("out/starter/*.py")}
    assert "def twice(x: " in handed_out["twice.py"]
    assert [name for name, text in handed_out.items() if "17" in text] == []


def test_with_an_assignment_only_what_students_are_given_is_copied(tmp_path):
    def function(name, body):
        return f"function y = {name}(x)\n{body}\nend\n"

    given = {"listed": "y = x;", "checked": "y = x;", "shown": "y = x;"}
    private = {
        "inner": "y = deeper(x) + 17;",
        "deeper": "y = x - 17;",
        "shared": "y = x + 17 - 17;",
        "old_try": "y = 17 * x;",
        "twice_solution": "y = 2 * x + 0 * 17;",
    }
    files = {f"{name}.m": function(name, body) for name, body in (given | private).items()}
    answer = "y = inner(x) + shared(listed(x));"
    files["twice.m"] = twice(*MARKERS, before="x = checked(x);", answer=answer)
    files["demo.m"] = "a = shown(twice(2)) + shared(1) + twice_solution(2)\n"
    files["worked.m"] = "a = 17\n"
    file = write_assignment(tmp_path / "hw") / "assignment.py"
    file.write_text(file.read_text().replace('"hw",', '"hw", helpers=["../code/listed.m"],'))
    (tmp_path / "code").mkdir()
    write(tmp_path / "code", files)
    migrate_command(tmp_path / "code", tmp_path / "out", assignment=file, starter=True)
    handed_out = {path.stem: path.read_text() for path in tmp_path.glob("out/starter/*.py")}
    others = {"twice", "demo", "shared", "twice_solution", "octave_helpers"}
    assert handed_out.keys() == {*given, *others}
    assert [name for name, text in handed_out.items() if "17" in text or "inner" in text] == []
    assert not any("NotImplementedError" in handed_out[name] for name in (*given, "demo"))
