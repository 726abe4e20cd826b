import os

from pyported.runners import box


def test_abandoned_boxes_are_removed_and_those_in_use_are_not(tmp_path, monkeypatch):
    monkeypatch.setattr(box, "_MEMORY_FOLDER", tmp_path)
    monkeypatch.setattr(box.limits, "MEMORY", 0)
    in_use, abandoned = box.Box(private=True), tmp_path / "pyported-box-left"
    abandoned.mkdir()
    for folder in (in_use.outer, abandoned):
        os.utime(folder, (0, 0))
    box._remove_abandoned.cache_clear()
    box.Box(private=True).close()
    assert list(tmp_path.iterdir()) == [in_use.outer]
    in_use.close()
