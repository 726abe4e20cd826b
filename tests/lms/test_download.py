import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyported.errors import InputError
from pyported.files.tree import read_attempts
from pyported.lms.download import SYSTEMS, open_download
from tests.lms.archives import write_folder, write_zip, zipped
from tests.lms.layouts import LAYOUTS, receipt


def read(source, **options):
    with open_download(source, **options) as (system, download):
        trees = {h.id: read_attempts(h.attempts, h.id)[0] for h in download.hand_ins}
        hand_ins = {hand_in.id: hand_in for hand_in in download.hand_ins}
        strays = [entry.path for entry in download.unattributed]
    return system, hand_ins, {key: dict(tree.files) for key, tree in trees.items()}, strays


@pytest.fixture
def download(tmp_path):
    return lambda files, **options: read(write_zip(tmp_path / "class.zip", files), **options)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("write", [write_folder, write_zip])
@pytest.mark.parametrize("wrapper", ["", "Downloads/week 2/"])
def test_every_layout_is_recognised(tmp_path, layout, write, wrapper):
    students = {101: {"a.m": b"1", "b.m": b"2"}, 102: {"a.m": b"3"}, 103: {"c.py": b"4"}}
    packed = LAYOUTS[layout](students) | {"__MACOSX/._x": b"", "notes.txt": b""}
    files = {wrapper + name: data for name, data in packed.items()}
    system, _, found, strays = read(write(tmp_path / "class.zip", files))
    assert system is SYSTEMS[layout]
    assert {int(key.split("-")[0]): value for key, value in found.items()} == students
    assert strays == ["notes.txt"]


FILE_NAMES = st.text("ab1_- (é李", min_size=1, max_size=12).map(lambda stem: f"{stem}.m")


@settings(max_examples=60)
@given(
    st.sampled_from(list(LAYOUTS)),
    st.dictionaries(st.integers(100, 999), st.sets(FILE_NAMES, min_size=1), min_size=2, max_size=4),
)
def test_every_file_goes_to_its_owner_whatever_its_name(tmp_path_factory, layout, names):
    students = {number: dict.fromkeys(own, b"%d" % number) for number, own in names.items()}
    path = write_zip(tmp_path_factory.getbasetemp() / "any.zip", LAYOUTS[layout](students))
    _, _, found, strays = read(path)
    owners = {int(key.split("-")[0]): list(files.values()) for key, files in found.items()}
    assert owners == {number: list(files.values()) for number, files in students.items()}
    assert not strays


def test_canvas_names(download):
    _, hand_ins, found, strays = download(
        {
            "doejane_LATE_04821_99310_sigmoid-1.m": "1",
            "李四_late_17_5_1_2_a.m": "2",
            "team_2_4822_99311_a.m": "3",
            "LATE_anon_aB3x9_99312_a.m": "4",
            "roerichard_4823_text.html": "5",
            "roerichard_4823_99313_work/a.m": "6",
            "stray.m": "7",
        }
    )
    assert found == {
        "04821": {"sigmoid-1.m": b"1"},
        "17": {"1_2_a.m": b"2"},
        "4822": {"a.m": b"3"},
        "anon_aB3x9": {"a.m": b"4"},
        "4823": {"work/a.m": b"6"},
    }
    assert {key for key, h in hand_ins.items() if h.late} == {"04821", "17", "anon_aB3x9"}
    assert strays == ["stray.m"]


@pytest.mark.parametrize(
    ("names", "users"),
    [
        (["lab_101_4821_99310_sigmoid.m"], ["4821"]),
        (
            ["lab_101_LATE_4821_99310_a.m", "lab_3_2024_4822_99311_a.m", "jo_7_99312_a.m"],
            ["4821", "4822", "7"],
        ),
        (["lab_2024_4821_99310_a.m", "lab_2024_4821_99311_b.m"], ["4821"]),
        (["lab_1001_4821_99310_a.m", "lab_1002_4822_99311_a.m"], ["4821", "4822"]),
        (["doejane_4821_99310_20231234_hw.m", "roeal_4822_99311_20235678_hw.m"], ["4821", "4822"]),
        (["doejane_21_99310_20231234_hw.m", "roeal_22_99311_hw.m"], ["21", "22"]),
    ],
)
def test_numbers_in_a_groups_or_a_files_name_are_not_canvas_ids(download, names, users):
    assert sorted(download(dict.fromkeys(names, "1"))[1]) == users


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("José Müller", "cp437"),
        ("João Søren", "cp850"),
        ("José Müller", "cp1252"),
        ("Иван Петров", "cp866"),
        ("王小明的作业", "gbk"),
        ("山田たろう", "cp932"),
    ],
)
def test_names_in_a_windows_code_page(tmp_path, name, encoding):
    raw = name.encode(encoding)
    stand_in = "X" * len(raw)
    packed = zipped({f"{stand_in}/a.m": "1", "al/a.m": "2"}).replace(stand_in.encode(), raw)
    (tmp_path / "class.zip").write_bytes(packed)
    assert set(read(tmp_path / "class.zip")[1]) == {name, "al"}


def test_one_id_with_two_names_goes_to_a_person(download):
    _, hand_ins, _, _ = download({"a_100_1_a.m": "", "b_100_2_b.m": ""})
    assert hand_ins["100"].doubts


def test_moodle_flat_and_groups(download):
    _, hand_ins, found, _ = download(
        {
            "José O'Neil_12_assignsubmission_file_my_a.m": "1",
            "José O'Neil_12_assignsubmission_onlinetext_onlinetext.html": "",
            "Default group_assignsubmission_file/sub/a.m": "2",
        }
    )
    assert found == {"12": {"my_a.m": b"1"}, "Default group": {"sub/a.m": b"2"}}
    assert hand_ins["12"].name == "José O'Neil"


def test_blackboard_attempts_and_receipts(download):
    first, last, empty = (f"hw_2_j_doe_poging_2025-03-0{day}-10-00-00" for day in (1, 2, 3))
    other = "hw_2_r_roe_poging_2025-03-01-10-00-00"
    forged = f"Files:\r\n\tOriginal filename: c.m\r\n\tFilename: {other}_c.m"
    _, hand_ins, found, strays = download(
        {
            f"{first}_a.m": "old",
            f"{first}_b.m": "kept",
            f"{last}.txt": receipt("Jane Doe", "j_doe", [("a (1).m", "x9f3.m")], forged),
            "x9f3.m": "new",
            f"{empty}.txt": receipt("Jane Doe", "j_doe", []),
            f"{other}_c.m": "theirs",
        }
    )
    assert found == {"j_doe": {"a (1).m": b"new", "b.m": b"kept"}, "r_roe": {"c.m": b"theirs"}}
    assert (hand_ins["j_doe"].name, hand_ins["j_doe"].submitted) == ("Jane Doe", "2025-03-03 10:00")
    assert not strays


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Dec 5, 2024 900 AM", "Dec 5, 2024 1149 AM"),
        ("Sep 12, 2015 11:31 AM", "Sep 12, 2015 1:31 PM"),
        ("Jan 9, 2012 12_55 AM", "Jan 9, 2012 1_55 AM"),
        ("28 February 2026 600 PM", "01 March 2026 600 PM"),
    ],
)
def test_brightspace_dates_are_ordered_as_times(download, earlier, later):
    start = "1-2 - 20240017 - Ann Lee-Poe"
    _, hand_ins, found, _ = download(
        {f"{start} - {later} - a - b.m": "new", f"{start} - {earlier} - a - b.m": "old"}
    )
    assert found == {"1-2": {"a - b.m": b"new"}}
    assert (hand_ins["1-2"].name, hand_ins["1-2"].keys) == ("Ann Lee-Poe", ("20240017",))


def test_brightspace_dates_that_cannot_be_ordered_let_no_copy_win(download):
    dates = "5 déc. 2024 11h49", "6 déc. 2024 09h00"
    _, _, found, _ = download({f"1-2 - Ann - {date}/a.m": date for date in dates})
    assert len(found["1-2"]) == 2


def test_a_later_attempt_replaces_an_unreadable_one_and_another_language(download):
    start = "1-2 - Ann - Dec {}, 2024 900 AM/"
    files = {
        start.format(1) + "a.rar": "",
        start.format(2) + "a.m": "",
        start.format(3) + "b.py": "",
    }
    assert download(files)[2] == {"1-2": {"b.py": b""}}


def test_gradescope_groups_and_missing_people(download):
    metadata = """---
submission_1:
  :submitters:
  - {":name": Ann, ":sid": 00123}
  - {":name": Bo, ":sid": ~, ":email": bo@example.org}
  :created_at: &1 2024-01-31 09:30:00.1 Z
  :history: [{":created_at": *1}]
submission_2:
  :submitters:
submission_3:
  :submitters: [{":name": Cy, ":sid": "7"}]
"""
    files = {f"submission_{number}/a.m": str(number) for number in (1, 2, 4)}
    _, hand_ins, found, _ = download(files | {"submission_metadata.yml": metadata})
    assert found == {
        "00123": {"a.m": b"1"},
        "bo@example.org": {"a.m": b"1"},
        "submission_2": {"a.m": b"2"},
        "submission_4": {"a.m": b"4"},
        "7": {},
    }
    assert {key for key, h in hand_ins.items() if h.doubts} == {"submission_2", "submission_4"}


@pytest.mark.parametrize("metadata", ["a: [", "submission_1: text", "a: {':submitters': [x]}"])
def test_broken_gradescope_metadata_is_named(download, metadata):
    with pytest.raises(InputError, match="submission_metadata"):
        download({"submission_metadata.yml": metadata, "submission_1/a.m": ""})


def test_empty_folders_and_closed_archives_are_students_too(tmp_path):
    files = {"007/a.m": "", "bo.zip": zipped({"a.m": ""}), "cy.tar.gz": "", "out/grades.csv": ""}
    write_folder(tmp_path, files)
    (tmp_path / "di").mkdir()
    (tmp_path / "ed").symlink_to(tmp_path / "007")
    _, _, found, _ = read(tmp_path, without=[tmp_path / "out"])
    assert found == {"007": {"a.m": b""}, "bo": {"bo.zip/a.m": b""}, "cy": {}, "di": {}, "ed": {}}


@pytest.mark.parametrize(
    "paths", [["ex2/a.m", "ex2/b.m", "ex2/lib/c.m"], ["ml-ex1/a.m", "ml-ex2/a.m"], ["a.m"]]
)
def test_a_lone_student_is_not_taken_for_a_wrapper(download, paths):
    assert list(download({f"ann/{path}": "" for path in paths})[2]) == ["ann"]


def test_the_layout_can_be_named(download):
    files = {f"hw_2024_{number}_x.zip": zipped({"a.m": ""}) for number in (1, 2)}
    assert list(download(files, lms="folders")[2]) == ["hw_2024_1_x", "hw_2024_2_x"]


def test_one_students_files_are_not_a_class(download):
    with pytest.raises(InputError, match="pyported check"):
        download({"sigmoid.m": "", "predict.m": ""})
