"""A line that cannot be translated costs only that line, and the user's own line is checked."""

import re

import pytest

from pyported.errors import InputError
from pyported.files.output_folder import OutputFolder
from pyported.migrate.harness.recorded import read_recordings
from pyported.migrate.sources import OctaveNames, Selection, find_project
from pyported.migrate.trace import Trace
from pyported.migrate.translate.draft import Draft
from tests.migrate.folders import names_of, write
from tests.migrate.test_project import migrate_all

COURSE = {
    "lib/total.m": "function s = total(x)\ny = eval(['2 * ' 'x']);\ns = sum(y) + 1;\nend\n",
    "week1/go.m": "addpath ../lib\nz = total([1 2 3]);\n",
}
HOLE = re.compile(r"raise NotImplementedError\(.*\)\n +y = \.\.\.")


def drafted(runner, folder, files):
    project = find_project(write(folder, files), folder / "out", Selection(), OctaveNames(runner))
    [found] = project.folders
    return Draft(found, found.sources, found.wanted, Trace(), {})


def test_each_hole_says_what_it_needs(runner, tmp_path):
    files = {
        "setup.m": "n = 3;",
        "a.m": "g = 2;\nh = c2d(g, 1);\nt = categorical(g);\nv = 1:n;\nw = nowhere(v);\nk = n + g;",
        "b.m": "load heights\nm = mean(h);\nd = load('gone.mat');\ne = d.e;",
    }
    draft = drafted(runner, tmp_path, files)
    causes = {name: [(h.line, h.construct) for h in holes] for name, holes in draft.holes.items()}
    assert causes["a"] == [
        (2, "`c2d`, which needs a toolbox (in Octave, the control package)"),
        (3, "`categorical`, which needs MATLAB itself or one of its toolboxes"),
        (4, "`n`, a variable from elsewhere, such as setup.m"),
        (5, "`nowhere`, a function that is neither among these files nor in Octave"),
    ]
    assert [line for line, _ in causes["b"]] == [1, 2, 4]
    assert all("heights.mat" in cause and "missing" in cause for _, cause in causes["b"])
    for kept in "g = 2\n", "#     h = c2d(g, 1)", "n = ...\n", "k = n + g\n":
        assert kept in draft.texts["a"]


@pytest.mark.parametrize(
    "code",
    [
        "if x > 5\n y = 0;\nelseif nowhere(x)\n y = 41;\nend",
        "for k = nowhere(x)\n y = 41;\nend",
        "while nowhere(x)\n y = 41;\nend",
        "switch nowhere(x)\n case 1\n y = 41;\nend",
        "[y, z] = nowhere(x); y = 41;",
        "y = [41 1]; y(nowhere(x)) = 2;",
        "try\n nowhere(x);\n y = 41;\ncatch\n y = 0;\nend",
        "y = 41 + inner(x);\nend\nfunction z = inner(x)\nz = nowhere(x);",
    ],
)
def test_the_rest_is_translated_and_the_hole_always_raises(runner, tmp_path, code):
    draft = drafted(runner, tmp_path, {"f.m": f"function y = f(x)\n{code}\nend\n"})
    text = draft.texts["f"]
    assert len(draft.holes["f"]) == text.count("NotImplementedError(") == 1
    assert "41" in re.sub("#.*", "", text) and re.search("#.*nowhere.x.", text)
    namespace = names_of(text)
    with pytest.raises(NotImplementedError, match=r"f\.m, line \d"):
        namespace["f"](1.0)


def test_the_users_line_is_judged_by_the_tests_and_by_migrating_again(runner, tmp_path):
    def differences(folder, module):
        return [test.difference(out / folder) for test in read_recordings(out / folder, module)]

    def migrate_again():
        return {file.name: file for file in migrate_all(runner, tmp_path, COURSE).files}

    out, first = tmp_path / "out", migrate_again()
    assert [(file.status, file.line) for file in first.values()] == [
        ("refused", 2),
        ("unchecked", None),
    ]
    module = first["total"].file
    holed = module.read_text()
    assert all("NotImplementedError" in text for text in differences("lib", "total"))
    module.write_text(HOLE.sub("y = 3 * x", holed))
    assert all(differences("lib", "total")) and all(differences("week1", "go"))
    assert {file.status for file in migrate_again().values()} == {"differs"}

    module.write_text(right := HOLE.sub("y = 2 * x", holed))
    again = migrate_again()
    assert {file.status for file in again.values()} == {"verified"}
    assert module.read_text() == right and again["total"].notes[0].kind == "edited"
    assert "NOT VERIFIED" not in again["go"].file.read_text()
    for folder, name in ("lib", "total"), ("week1", "go"):
        tests = read_recordings(out / folder, name)
        assert tests and not any(test.port_difference(out, out / folder) for test in tests)


def test_another_folders_function_does_not_stand_in_for_a_broken_edit(runner, tmp_path):
    files = {f"{place}/f.m": "function y = f()\ny = 2;\nend\n" for place in "ab"}
    with OutputFolder(tmp_path / "out") as earlier:
        earlier.write("a/f.py", "").write_text("def g(): return 2")
    statuses = [file.status for file in migrate_all(runner, tmp_path, files).files]
    assert statuses == ["unchecked", "verified"]


def test_a_file_that_pyported_never_wrote_is_still_in_the_way(runner, tmp_path):
    write(tmp_path, {"out/lib/total.py": "mine = 1"})
    with pytest.raises(InputError, match="already exists"):
        migrate_all(runner, tmp_path, COURSE)
