import pytest

from pyported.errors import InputError
from pyported.files.own_files import list_files, read_file, walk


def test_links_are_followed_and_clutter_is_left_out(tmp_path):
    for name in "z.m", "a/b/c.m", "a/d.m", ".git/e", "env/pyvenv.cfg", "out/f.m", "__pycache__/g":
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "link.m").symlink_to("z.m")
    (tmp_path / "loop").symlink_to(".")
    assert list(list_files(tmp_path, 4, [tmp_path / "out"])) == [
        "link.m",
        "z.m",
        "a/d.m",
        "a/b/c.m",
    ]
    assert [path.name for path in walk(tmp_path, depth=1)] == ["link.m", "z.m"]
    with pytest.raises(InputError, match="limit of 4 files"):
        list_files(tmp_path, 4)


def test_octave_code_is_read_as_utf8_and_data_as_it_is(tmp_path):
    saved = "unit = '°C';\r\n".encode("cp1252")
    for name in "a.m", "a.txt":
        (tmp_path / name).write_bytes(saved)
    assert read_file(tmp_path / "a.m") == "unit = '°C';\n".encode()
    assert read_file(tmp_path / "a.txt") == saved
