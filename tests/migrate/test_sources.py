import pytest

from pyported.course import open_assignment
from pyported.errors import InputError
from pyported.migrate.sources import find_folders, listing
from tests.migrate.folders import migrate, write


def function(name, body="y = x;"):
    return f"function y = {name}(x)\n{body}\nend\n"


def find(path, **options):
    return find_folders(path, path / "out", **options)


def test_the_submit_script_its_library_and_its_token_are_left_alone(tmp_path):
    files = {"submit.m": "x = 1;", "submitWeb.m": "x = 1;", "lib/helper.m": function("helper")}
    write(tmp_path, files | {"go.m": "load token.mat\nsubmit", "token.mat": "secret"})
    [folder] = find(tmp_path)
    assert (list(folder.originals), folder.drivers, folder.data) == (["go"], ["go"], {})
    for options in {"source": tmp_path / "submit.m"}, {"scripts": [tmp_path / "submit.m"]}:
        with pytest.raises(InputError, match="never run"):
            find_folders(**{"source": tmp_path, "output": tmp_path / "out"} | options)


def test_one_file_brings_what_it_calls_and_uses_the_drivers_that_call_it(tmp_path):
    files = {
        "f.m": function("f", "h = 1; y = g(x) + h;"),
        "g.m": function("g"),
        "h.m": function("h"),
    }
    write(tmp_path, files | {"uses.m": "f(1);", "other.m": "h(1);"})
    [folder] = find(tmp_path / "f.m")
    assert (folder.wanted, folder.drivers) == (["f", "g"], ["uses"])


def test_only_data_that_the_code_names_is_read(tmp_path):
    script = "load points\nimread('in/a.png'); load(sprintf('run%d.txt', 2));"
    data = ["points.mat", "in/a.png", "run2.txt"]
    write(tmp_path, dict.fromkeys([*data, "grades.csv"], "1") | {"go.m": script})
    assert sorted(find(tmp_path)[0].data) == sorted(data)


def test_folders_are_apart_and_an_assignment_picks_its_own(tmp_path):
    files = {"w/two/predict.m": function("predict", "y = sigmoid(x);"), "w/one/f.m": function("f")}
    write(tmp_path, files)
    assert [folder.place for folder in find(tmp_path)] == ["one/", "two/"]
    [folder] = find(tmp_path, assignment=open_assignment("ex2"))
    assert (folder.place, folder.borrowed) == ("", {"sigmoid"})


def test_functions_on_an_added_path_are_found(tmp_path):
    write(tmp_path, {"go.m": "addpath tools\nf(1);", "tools/f.m": function("f")})
    assert find(tmp_path)[0].wanted == ["f", "go"]


def test_the_latest_added_path_wins_as_in_octave(tmp_path):
    script = "addpath(genpath('..\\Old'))\naddpath(fullfile(pwd, '..', 'new'))\nf(g(1));"
    files = {f"{place}.m": function(place[-1]) for place in ("old/x/f", "old/x/g", "new/f")}
    [folder] = find(write(tmp_path, files | {"a/go.m": script}))
    assert [folder.homes[name].path for name in folder.callees("go")] == ["new/f.m", "old/x/g.m"]
    assert folder.homes["go"].search_path == ("new/", "old/x/")


@pytest.mark.parametrize(
    "own", [{"a/g.m": function("g", "y = 2;")}, {"a/d.txt": "2"}], ids=["function", "data"]
)
def test_a_shared_file_is_copied_where_it_would_mean_something_else(tmp_path, own):
    files = {"lib/f.m": function("f", "y = g(load('d.txt'));"), "lib/g.m": function("g")}
    write(tmp_path, files | {"lib/d.txt": "1", "a/go.m": "addpath ../lib\nf(1);"} | own)
    homes = [home for folder in find(tmp_path) for home in folder.homes.values()]
    assert sorted(home.place for home in homes if home.name == "f") == ["a/", "lib/"]


def test_a_script_above_may_set_the_path(tmp_path):
    files = {"startup.m": "addpath(genpath(pwd));", "a/go.m": "f(1);", "b/c/f.m": function("f")}
    assert ["f", "go"] in [folder.wanted for folder in find(write(tmp_path, files))]


def test_data_in_a_folder_beside_is_copied_in(tmp_path):
    files = {"a/go.m": "load ../data/x\ncsvread('..\\y.csv');", "data/x.mat": "1", "y.csv": "2"}
    [folder] = find(write(tmp_path, files))
    assert folder.sources["go"].text == "load data/x\ncsvread('y.csv');"
    assert folder.data == {"data/x.mat": b"1", "y.csv": b"2"}


def test_an_imported_package_function_is_found(tmp_path):
    files = {"+a/+b/f.m": function("f"), "go.m": "import a.b.*\nh = @a.b.f;\nf(1);"}
    [folder] = find(write(tmp_path, files))
    assert folder.sources["go"].text == "\nh = @f__of_a_b;\nf__of_a_b(1);"


def test_a_function_may_call_itself_by_its_declared_name(tmp_path):
    files = {"week2.m": function("depth", "y = depth(x);"), "try_it.m": "function t\nweek2(1)"}
    [folder] = find(write(tmp_path, files | {"other.m": "not ( parsed"}) / "week2.m")
    assert "y = week2(x);" in folder.sources["week2"].text
    assert (folder.drivers, list(folder.originals)) == (["try_it"], ["week2", "try_it"])


def test_a_script_name_becomes_an_identifier(tmp_path):
    write(tmp_path, {"1st try.m": "x = 1;"})
    assert find(tmp_path)[0].wanted == ["_1st_try"]


def test_refusals(tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"holds no \.m file"):
        find(tmp_path)
    write(tmp_path, {"f.m": function("f"), "notes.txt": ""})
    with pytest.raises(InputError, match="cannot be a driver"):
        find(tmp_path, scripts=[tmp_path / "f.m"])
    with pytest.raises(InputError, match=r"not a \.m file"):
        find(tmp_path / "notes.txt")
    with pytest.raises(InputError, match="no function of ex2"):
        find(tmp_path, assignment=open_assignment("ex2"))
    monkeypatch.setattr(listing, "MAX_SOURCE_BYTES", 5)
    with pytest.raises(InputError, match="past the limit"):
        find(tmp_path)


def test_a_name_that_only_starts_with_submit_is_migrated(tmp_path):
    write(tmp_path, {"submitted_share.m": function("submitted_share"), "old/submitWeb.m": "submit"})
    for source in tmp_path, tmp_path / "submitted_share.m":
        [folder] = find_folders(source, tmp_path / "out")
        assert folder.wanted == ["submitted_share"]


def test_a_missing_data_file_is_named_as_the_cause(runner, tmp_path):
    body = 'd = load("absent.mat");\ny = 2 * d.b;\n'
    migrated = migrate(runner, tmp_path, {"f.m": f"function y = f(x)\n{body}", "s.m": body})
    for name in "f", "s":
        assert migrated[name].verdict.status == "unchecked"
        assert "unable to find file absent.mat" in migrated[name].verdict.reason
