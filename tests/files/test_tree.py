import os
import stat
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyported.errors import InputError
from pyported.files import tree as files
from pyported.files.entries import open_entries
from pyported.files.tree import read_attempts, read_tree
from tests.lms.archives import write_folder, write_zip, zipped

MESSY = {
    "ex2/sigmoid.m": b"code",
    "ex2/ex2data1.txt": b"1,2",
    "ex2/big.mat": bytes(files.SMALL_DATA_BYTES + 1),
    "ex2/token.mat": b"private",
    "ex2/ml_login_data-1.mat": b"private",
    "ex2/._sigmoid.m": b"junk",
    "__MACOSX/ex2/a.m": b"junk",
    ".git/hooks/a.py": b"junk",
    "more.ZIP": zipped({"inner.zip": zipped({"predict.m": b"deep"})}),
    "old.rar": b"Rar!",
}


@pytest.mark.parametrize("write", [write_folder, write_zip])
def test_only_what_grading_can_use_is_read(tmp_path, write):
    tree = read_tree(write(tmp_path / "work.zip", MESSY))
    assert tree.files == {
        "ex2/ex2data1.txt": b"1,2",
        "ex2/sigmoid.m": b"code",
        "more.ZIP/inner.zip/predict.m": b"deep",
    }
    assert tree.ignored == ("ex2/big.mat", "ex2/ml_login_data-1.mat", "ex2/token.mat")
    assert tree.problems == ("old.rar is damaged, or is not an archive",)


def test_a_single_file(tmp_path):
    write_folder(tmp_path, {"a.m": "1", "b.m": "2"})
    assert read_tree(tmp_path / "a.m").files == {"a.m": b"1"}
    with pytest.raises(InputError, match="no such file"):
        read_tree(tmp_path / "c.m")


def test_links_and_pipes_are_reported_and_not_followed(tmp_path):
    write_folder(tmp_path, {"other/sigmoid.m": "theirs", "mine/a.m": ""})
    (tmp_path / "mine/sigmoid.m").symlink_to(tmp_path / "other/sigmoid.m")
    (tmp_path / "mine/folder").symlink_to(tmp_path / "other")
    os.mkfifo(tmp_path / "mine/pipe.m")
    link = zipfile.ZipInfo("b.m")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    write_zip(tmp_path / "mine/c.zip", [(link, "../other/sigmoid.m")])
    tree = read_tree(tmp_path / "mine")
    assert tree.files == {"a.m": b""}
    assert len(tree.problems) == 4


def test_odd_names(tmp_path):
    unflagged = zipped({"JosXX.m": "1", "win\\a.m": "2", "Zoe\u0308.m": "3"})
    (tmp_path / "a.zip").write_bytes(unflagged.replace(b"JosXX", "José".encode()))
    assert set(read_tree(tmp_path / "a.zip").files) == {"José.m", "win/a.m", "Zoë.m"}


def test_differing_twins_and_a_damaged_inner_zip_are_reported(tmp_path):
    members = [("a.m", "1"), ("a.m", "2"), ("b.m", "3"), ("b.m", "3"), ("c.zip", "text")]
    tree = read_tree(write_zip(tmp_path / "a.zip", members))
    assert tree.files == {"a.m": b"2", "b.m": b"3"}
    assert [problem.split()[0] for problem in tree.problems] == ["a.m", "c.zip"]


@pytest.mark.parametrize("name", ["../a.m", "b/../../a.m", "/etc/a.m", "C:\\a.m", "..\\a.m"])
def test_paths_that_escape_are_refused(tmp_path, name):
    with pytest.raises(InputError, match="leads out"):
        read_tree(write_zip(tmp_path / "a.zip", {"inner.zip": zipped({name: ""})}))


def test_limits(tmp_path, monkeypatch):
    nested = zipped({"a.m": ""})
    for _ in range(files.MAX_DEPTH):
        nested = zipped({"a.zip": nested})
    with pytest.raises(InputError, match="nested"):
        read_tree(write_zip(tmp_path / "deep.zip", {"a.zip": nested}))

    with pytest.raises(InputError, match="path longer"):
        read_tree(write_zip(tmp_path / "long.zip", {"a/" * 500 + "a.m": ""}))
    closed = read_tree(write_zip(tmp_path / "closed.zip", {f"{n}.rar": "" for n in range(99)}))
    assert closed.problems[10:] == ("89 more files were not read",)

    monkeypatch.setattr(files, "MAX_CODE_BYTES", files.MB)
    with pytest.raises(InputError, match="1 MB of code"):
        read_tree(write_zip(tmp_path / "big.zip", {"a.m": bytes(files.MB + 1)}))

    monkeypatch.setattr(files, "MAX_FILES", 10)
    many = {f"{number}.m": "" for number in range(11)}
    for source in write_zip(tmp_path / "many.zip", many), write_folder(tmp_path / "many", many):
        with pytest.raises(InputError, match="limit of 10 files"):
            read_tree(source)


@given(st.lists(st.tuples(st.integers(0, 10**6), st.integers(0, 255)), max_size=4))
def test_a_damaged_zip_gives_a_clear_error_or_true_contents(tmp_path_factory, changes):
    damaged = bytearray(zipped({"a.m": b"x = 1;" * 20, "é.m": b"x = 1;" * 20}))
    for place, byte in changes:
        damaged[place % len(damaged)] = byte
    path = tmp_path_factory.getbasetemp() / "damaged.zip"
    path.write_bytes(damaged)
    try:
        tree = read_tree(path)
    except InputError as error:
        assert "damaged.zip" in str(error)
    else:
        assert set(tree.files.values()) <= {b"x = 1;" * 20}


def test_a_huge_directory_is_refused_before_it_is_loaded(tmp_path, monkeypatch):
    crowded = write_zip(tmp_path / "many.zip", {f"{number}.m": "" for number in range(4000)})
    monkeypatch.setattr(files, "MAX_FILES", 10)
    monkeypatch.delattr(zipfile, "ZipInfo")  # loading any member would need it
    with pytest.raises(InputError, match="limit of 10 files"):
        read_tree(crowded)


def test_data_of_any_name_is_read_if_code_mentions_it(tmp_path):
    code = "# notes.pdf\nopen('cfg.yaml'); glob('*.xyz'); open('tokens.txt'); listdir('runs')"
    named = ["a.xyz", "cfg-1.yaml", "runs/a.bin", "tokens.txt"]
    tree = read_tree(
        write_folder(tmp_path, {"a.py": code, **dict.fromkeys(named, "1"), "notes.pdf": ""})
    )
    assert (list(tree.files), tree.ignored) == (["a.py", *named], ("notes.pdf",))


def test_named_data_comes_from_an_earlier_attempt(tmp_path):
    write_folder(tmp_path, {"1/a.m": "", "1/k.bin": "1", "1/x.txt": "", "2/a.m": "load k.bin"})
    with open_entries(tmp_path / "1", 9) as first, open_entries(tmp_path / "2", 9) as second:
        tree, earlier = read_attempts([first, second], "work")
    assert (set(tree.files), earlier) == ({"a.m", "k.bin"}, ["k.bin"])


@pytest.mark.parametrize(
    "name", ["score-1 (2).m", "score.m.m", "score-3f2b8c1e-9d4a-4e7b-a1c2-5e6f7a8b9c0d.m"]
)
def test_a_marked_upload_supersedes_the_earlier_one(tmp_path, name):
    write_folder(tmp_path, {"1/score.m": "old", f"2/{name}": "new"})
    with open_entries(tmp_path / "1", 9) as first, open_entries(tmp_path / "2", 9) as second:
        tree, earlier = read_attempts([first, second], "work")
    assert (set(tree.files), earlier) == ({name}, [])
