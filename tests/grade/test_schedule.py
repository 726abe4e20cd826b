from pyported.errors import RunnerError
from pyported.grade.schedule import class_seed, grade_all
from pyported.grade.store import ResultStore
from pyported.lms.download import open_download
from tests.lms.archives import write_zip


class FailingPool:
    def submit(self, key, files):
        return [(key, RunnerError("Octave stopped"))]

    def drain(self):
        return []


def test_a_failure_of_ours_is_neither_scored_nor_stored(tmp_path):
    source = write_zip(tmp_path / "class.zip", {"a/f.m": "1", "b/f.m": "2"})
    with open_download(source) as (_, download), ResultStore(tmp_path) as store:
        graded = list(grade_all(download.hand_ins, FailingPool(), store, ""))
    assert [(one.result, "no fault" in one.doubts[0]) for one in graded] == [(None, True)] * 2
    assert (tmp_path / "results.jsonl").read_text() == ""


def test_the_seed_follows_from_the_work_of_others(tmp_path):
    def seed(other):
        source = write_zip(tmp_path / "class.zip", {"a/f.m": "1", "b/f.m": other})
        with open_download(source) as (_, download):
            return class_seed(download.hand_ins)

    assert seed("2") == seed("2") != seed("3")
