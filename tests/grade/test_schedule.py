from pyported.errors import RunnerError
from pyported.grade.batches import read_work
from pyported.grade.class_store import FileStore
from pyported.grade.schedule import class_seed, grade_all
from pyported.grade.store import ResultStore
from pyported.lms.download import open_download
from tests.lms.archives import write_zip


class FailingPool:
    def submit(self, key, files):
        return [(key, RunnerError("Octave stopped"))]

    def drain(self):
        return []


def read_works(folder, files, other="2"):
    source = write_zip(folder / "class.zip", {"a/f.m": "1", "b/f.m": other})
    with open_download(source) as (_, download):
        return [read_work(hand_in, "class.zip", files) for hand_in in download.hand_ins]


def test_a_failure_of_ours_is_neither_scored_nor_stored(tmp_path):
    with FileStore(tmp_path) as files, ResultStore(tmp_path) as store:
        graded = list(grade_all(read_works(tmp_path, files), files, FailingPool(), store, ""))
    assert [one.result for one, _ in graded] == [None, None]
    assert all("pyported failed" in one.doubts[0] for one, _ in graded)
    assert (tmp_path / "results.jsonl").read_text() == ""


def test_the_seed_follows_from_the_work_of_others(tmp_path):
    with FileStore(tmp_path) as files:
        seeds = [class_seed(read_works(tmp_path, files, other), files) for other in "223"]
    assert seeds[0] == seeds[1] != seeds[2]
