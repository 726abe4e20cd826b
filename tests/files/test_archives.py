"""7z, RAR and tar, under the rules that zips have."""

import io
import struct
import tarfile
import zlib

import libarchive
import pytest

from pyported.errors import InputError
from pyported.files import tree as tree_module
from pyported.files.tree import read_tree
from pyported.lms.download import open_download
from tests.lms.archives import write_folder, zipped

FILES = {"hw/é.m": b"1", "hw/b.py": b"2", "__MACOSX/._b.py": b"3"}


def tar(files, compression="gz", **attributes):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, contents in files.items():
            member = tarfile.TarInfo(name).replace(**attributes.get("replace", {}))
            member.size, member.type = len(contents), attributes.get("type", tarfile.REGTYPE)
            archive.addfile(member, io.BytesIO(contents))
    return buffer.getvalue()


def seven_zip(files):
    buffer = io.BytesIO()
    with libarchive.custom_writer(buffer.write, "7zip") as archive:
        for name, contents in files.items():
            archive.add_file_from_memory(name, len(contents), contents)
    return buffer.getvalue()


def rar5(files):
    """Stored, not compressed: no free program writes RAR. Each number here fits in one byte."""

    def block(body):
        sized = bytes([len(body)]) + body
        return struct.pack("<I", zlib.crc32(sized)) + sized

    blocks = [b"Rar!\x1a\x07\x01\x00", block(bytes([1, 0, 0]))]
    for name, contents in files.items():
        size, checksum = len(contents), struct.pack("<I", zlib.crc32(contents))
        fields = bytes([2, 2, size, 4, size, 0x20]) + checksum + bytes([0, 0, len(name.encode())])
        blocks += [block(fields + name.encode()), contents]
    return b"".join([*blocks, block(bytes([5, 0, 0]))])


def test_every_kind_is_read_by_its_contents_and_inside_another(tmp_path):
    archives = {
        "a.7z": seven_zip(FILES),
        "b.rar": rar5(FILES),
        "c.tar": tar(FILES, ""),
        "d.tar.xz": tar(FILES, "xz"),
        "e.zip": tar(FILES, "bz2"),
        "f.rar": zipped(FILES),
    }
    (tmp_path / "all.tgz").write_bytes(tar(archives))
    tree = read_tree(tmp_path / "all.tgz")
    kept = {name: data for name, data in FILES.items() if name.startswith("hw")}
    assert tree.files == {f"{a}/{name}": data for a in archives for name, data in kept.items()}
    assert not tree.problems


def test_a_class_may_come_in_one(tmp_path):
    (tmp_path / "class.7z").write_bytes(seven_zip({"ann/a.m": b"1", "bo.tar.gz": tar(FILES)}))
    with open_download(tmp_path / "class.7z") as (_, download):
        assert [hand_in.id for hand_in in download.hand_ins] == ["ann", "bo"]


def test_damage_and_links_are_problems_and_no_link_is_followed(tmp_path):
    links = tar({"a.m": b""}, type=tarfile.SYMTYPE, replace={"linkname": __file__})
    tree = read_tree(write_folder(tmp_path, {"cut.7z": seven_zip(FILES)[:60], "link.tgz": links}))
    assert tree.files == {}
    assert "cut.7z is damaged" in tree.problems[0]
    assert "link.tgz/a.m is a link" in tree.problems[1]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"../a.m": b""}, "leads out"),
        ({"zeros.bin": bytes(2**20 + 1)}, "limit of 1 MB"),
        ({f"{number}.m": b"" for number in range(11)}, "limit of 10 files"),
    ],
)
def test_the_limits_of_zips_hold(tmp_path, monkeypatch, files, cause):
    monkeypatch.setattr(tree_module, "MAX_ZIP_BYTES", 2**20)
    monkeypatch.setattr(tree_module, "MAX_FILES", 10)
    with pytest.raises(InputError, match=cause):
        read_tree(write_folder(tmp_path, {"work.tgz": tar(files)}))


def test_without_the_library_a_person_is_told_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("LIBARCHIVE", str(tmp_path / "absent.so"))
    [problem] = read_tree(write_folder(tmp_path, {"work.tgz": tar(FILES)})).problems
    assert "install libarchive" in problem
