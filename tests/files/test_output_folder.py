import pytest

from pyported.errors import InputError
from pyported.files.output_folder import OutputFolder, write_folder


def write(path, files):
    write_folder(path, files, "made")


def test_our_own_files_are_replaced_and_removed(tmp_path):
    write(tmp_path / "new/out", {"a/b.txt": "1", "old.txt": "1"})
    write(tmp_path / "new/out", {"a/b.txt": "2"})
    assert (tmp_path / "new/out/a/b.txt").read_text() == "2"
    assert not (tmp_path / "new/out/old.txt").exists()


def test_foreign_and_edited_files_are_kept(tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    write(tmp_path, {"edited.txt": "1"})
    (tmp_path / "edited.txt").write_text("by hand")
    (tmp_path / "link.txt").symlink_to("nowhere")
    for name, cause in [("mine.txt", "exists"), ("edited.txt", "edited"), ("link.txt", "exists")]:
        with pytest.raises(InputError, match=f"{name}.*{cause}"):
            write(tmp_path, {name: "new"})
        with OutputFolder(tmp_path) as folder, pytest.raises(InputError, match=cause):
            folder.check([name])
    write(tmp_path, {})
    assert (tmp_path / "mine.txt").read_text() == "mine"
    assert (tmp_path / "edited.txt").read_text() == "by hand"


def test_names_stay_inside(tmp_path):
    for name in "../a.txt", str(tmp_path / "a.txt"):
        with pytest.raises(InputError, match="not a path inside"):
            write(tmp_path / "out", {name: ""})


def test_a_torn_journal_line_spoils_nothing_else(tmp_path):
    write(tmp_path, {"a.txt": "1"})
    with (tmp_path / ".pyported/made.jsonl").open("a") as journal:
        journal.write('["b.t')
    write(tmp_path, {"a.txt": "2"})
    write(tmp_path, {"a.txt": "3"})
    assert (tmp_path / "a.txt").read_text() == "3"


def test_two_runs_cannot_share_a_folder(tmp_path):
    with OutputFolder(tmp_path), pytest.raises(InputError, match="another pyported"):
        write(tmp_path, {})


def test_one_clash_stops_a_whole_set_of_files(tmp_path):
    (tmp_path / "b.txt").write_text("mine")
    with pytest.raises(InputError, match="already exists"):
        write(tmp_path, {"a.txt": "1", "b.txt": "2"})
    assert not (tmp_path / "a.txt").exists()
