import pytest

from pyported.api import migrate as migrate_command
from tests.migrate.folders import migrate, write


def twice(opening, closing, before="", answer="y = 2 * x + 17;", after=""):
    body = f"{before}\n{opening}\n{answer}\n{closing}\n"
    return f"function y = twice(x)\n% Doubles x.\ny = 0;\n{body}end\n{after}"


MARKERS = "%%% START CODE HERE %%%", "%%% END CODE HERE %%%"


def test_the_starter_file_holds_no_solution(cli, tmp_path):
    write(tmp_path, {"twice.m": twice(*MARKERS), "given.m": "function y = given(x)\ny = x + 1;"})
    result = cli("migrate", tmp_path, "-o", tmp_path / "out", "--starter")
    assert "17" in (tmp_path / "out/twice.py").read_text()
    starter = (tmp_path / "out/starter/twice.py").read_text()
    assert "17" not in starter
    assert "START CODE HERE" in starter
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
    assert "def twice(x):" in handed_out["twice.py"]
    assert [name for name, text in handed_out.items() if "17" in text] == []
