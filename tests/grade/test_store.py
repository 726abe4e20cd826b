"""A stored result is reused only if it is whole, and all that decided it is the same."""

import sys
from dataclasses import replace

import pytest

from pyported.assignments import load_assignment
from pyported.files.output_folder import write_folder as write_output
from pyported.grade.pool import WorkerPool
from pyported.grade.sources import fingerprint
from pyported.grade.store import ResultStore
from pyported.grade.worker import GradingSettings
from pyported.results import Result
from tests.grade.classes import RIGHT, write_assignment
from tests.lms.archives import write_folder

RESULT = Result("hw", 10, 10, ())
READS_ELSEWHERE = """
import os, sys
from pathlib import Path
shared = Path(__file__).parent.parent / "shared"
sys.path.append(str(shared))
import early
def rule(args, expected, actual):
    import late
    os.listdir(shared / "data")
    Path(__file__).with_name("key.xlsx").read_bytes()
    try:
        open(shared / "optional.txt").close()
    except FileNotFoundError:
        return True
"""


def stored_result(folder):
    with ResultStore(folder) as store:
        return store.get("key")


def test_a_change_to_anything_that_the_assignment_read_undoes_a_result(tmp_path):
    file = write_assignment(tmp_path / "hw") / "assignment.py"
    file.write_text(READS_ELSEWHERE + file.read_text().replace('e", 10', 'e", 10, rule=rule'))
    read = ["shared/early.py", "shared/late.py", "hw/key.xlsx"]
    write_folder(tmp_path, dict.fromkeys([*read, "shared/data/1.csv"], "1"))
    settings = GradingSettings(file.parent, None)
    with WorkerPool(1) as pool, pool.grading(settings), ResultStore(tmp_path) as store:
        pool.submit("key", {"twice.m": RIGHT.encode()})
        [(key, result)] = pool.drain()
        store.put(key, result, pool.files_read)
    write_folder(tmp_path, {"shared/unread.py": ""})
    for name in (*read, "shared/data/2.csv", "shared/optional.txt"):
        assert stored_result(tmp_path).score == 10
        (tmp_path / name).write_text("2")
        assert stored_result(tmp_path) is None, name
        if name in read:
            (tmp_path / name).write_text("1")
        else:
            (tmp_path / name).unlink()


def test_the_key_covers_the_sandbox_the_packages_and_the_settings(tmp_path, monkeypatch):
    file = write_assignment(tmp_path / "hw", seconds="float(os.getenv('LIMIT', 5))")
    file /= "assignment.py"
    file.write_text("import os\n" + file.read_text().replace("5)]", "int(os.getenv('N', 5)))]"))
    settings = GradingSettings(file.parent, None)

    def key(**changes):
        return fingerprint(load_assignment(file), replace(settings, **changes), [])

    assert key() == key()
    keys = [key(), key(trusted=True), key(strict=True), key(seed=1), key(octave=sys.executable)]
    for name in ("LIMIT", "N"):
        monkeypatch.setenv(name, "6")
        keys.append(key())
    monkeypatch.syspath_prepend(write_folder(tmp_path / "site", {"new-1.0.dist-info/RECORD": ""}))
    assert len({*keys, key()}) == len(keys) + 1


NO_RECORDS = [
    *("1", "null", '"ab"', "[]", "[1, 2]", "[[], {}]", "{}", '{"format": "1"}', '{"format": 1}'),
    *('{"format": 1, "seed": "x"}', '{"format": 1, "seed": -1}', '{"format": 1, "key": []}'),
    *('{"format": 1, "files": [1], "checksum": []}', "[" * 100_000),
]


def test_lines_that_are_no_records_are_passed_over(tmp_path):
    write_folder(
        tmp_path, {f".pyported/{n}.jsonl": "\n".join(NO_RECORDS) for n in ("results", "a")}
    )
    write_output(tmp_path, {"made.txt": "x"}, "a")
    with ResultStore(tmp_path / ".pyported") as store:
        assert store.seed is None
        store.put("key", RESULT)
    assert stored_result(tmp_path / ".pyported") == RESULT


@pytest.mark.parametrize(
    ("old", "new"), [('"score": 10', '"score": 19'), ('"result"', '"r"'), ('"files": []}', "")]
)
def test_a_damaged_result_is_not_reused(tmp_path, old, new):
    with ResultStore(tmp_path) as store:
        store.put("key", RESULT)
    journal = tmp_path / "results.jsonl"
    journal.write_text(journal.read_text().replace(old, new))
    assert stored_result(tmp_path) is None
