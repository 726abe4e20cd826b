"""Files of named variables, written by real Octave where the format is its own."""

import struct
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import savemat
from scipy.sparse import csc_array

from pyported import costFunctionReg, load
from pyported.errors import InputError, InputWarning, SetupError
from pyported.runners import Call, Job, Program, Runner
from pyported.values import Handle

MATRIX = [[1, 2, np.nan], [4, -np.inf, np.pi]]
EXPECTED = {
    "scalar": np.array([[1.5]]),
    "matrix": np.array(MATRIX),
    "cube": np.arange(1.0, 13).reshape(2, 3, 2, order="F"),
    "whole": np.array([[0.0, 1], [255, 3]]),
    "flag": np.array([[True]]),
    "flags": np.array([[True, False, False], [False, True, True]]),
    "complex": np.array([[1 + 2j, 3], [4, 5 - 1j]]),
    "single": np.array([[1.1, 2]], np.float32),
    "small": np.array([[-3]], np.int8),
    "large": np.array([[1, 2, 3], [4, 5, 2**64 - 1]], np.uint64),
    "range": np.array([[0, 0.1, 0.2, 0.3]]),
    "diagonal": np.eye(2, 3),
    "permutation": np.eye(3)[:, [1, 2, 0]],
    "found": np.array([[2.0, 3]]),
    "empty": np.zeros((0, 0)),
    "none": np.zeros((0, 3)),
    "rows": np.array([list("abc"), list("def")]),
}


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    script = Path(__file__).with_name("saveSamples.m")
    with Runner(trusted=True) as runner:
        program = Program("octave", {script.name: script.read_bytes()})
        [[outcome]] = runner.run(program, [Job(script.stem, [Call((str(folder),), nargout=0)])])
    assert outcome.returned, outcome
    return folder


@pytest.mark.parity
@pytest.mark.parametrize("form", ["text", "binary", "v6", "v7", "zip"])
def test_every_format_gives_octaves_types(samples, form):
    found = load(samples / f"{form}.mat")
    for name, expected in EXPECTED.items():
        assert_array_equal(found[name], expected, strict=True, err_msg=name)
    assert (found["text"], found["blank"]) == ("two lines\n# name: x", "")
    assert found["sparse"].toarray().tolist() == [[1, 0, 3], [0, 2, 0]]
    assert found["struct"] == {"inner": {"field": "x"}}
    assert found["structs"]["p"][0, 1].tolist() == [[2]]
    cell = found["cell"]
    assert (cell.shape, cell[0, 1], cell[0, 2].shape, cell[1, 2]) == ((2, 3), "x", (0, 0), {})
    assert (cell[1, 0].tolist(), cell[1, 1].tolist()) == ([[1, 2]], [[1j]])


@pytest.mark.parity
def test_handles_masks_and_plain_tables(samples):
    found = load(samples / "others.txt")
    assert found["named"] == Handle("@sin")
    assert found["anonymous"].octave == "@(x) x + offset"
    assert found["anonymous"].captured["offset"].tolist() == [[2]]
    assert_array_equal(found["mask"].toarray(), np.array([[0, 0, 1], [0, 1, 0]], bool), strict=True)
    assert_array_equal(load(samples / "v4.mat")["whole"], EXPECTED["whole"], strict=True)
    assert_array_equal(load(samples / "ascii.txt"), MATRIX)
    assert_allclose(load(samples / "written.csv"), MATRIX, rtol=1e-15)


@pytest.mark.parity
@pytest.mark.parametrize("form", ["text", "binary", "v6", "v7"])
def test_text_keeps_its_characters_and_an_object_blocks_nothing(samples, form):
    path = samples / f"odd-{form}"
    if load(path, "has_object")["has_object"]:
        with pytest.raises(InputError, match="object cannot be read"):
            load(path, "object")
        with pytest.warns(InputWarning, match="object cannot be read: it holds an object"):
            found = load(path)
    else:
        assert form in ("v6", "v7")
        found = load(path)
    assert (found["unit"], found["face"]) == ("25 °C", "hi 😀!")
    assert found["rows"].tolist() == [["é", "1"], ["ü", "2"]]
    assert found["inside"][0, 0] == {"unit": "µm"}
    assert (found["first"], found["last"]) == (1, 2)


@pytest.mark.filterwarnings("error")
def test_a_sparse_logical_matrix_as_octave_writes_it(samples):
    mask = load(samples / "mask.mat")["mask"].toarray()
    assert_array_equal(mask, np.array([[0, 0, 1], [0, 1, 0]], bool), strict=True)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("form", ["text", "binary", "v6"])
def test_a_damaged_byte_gives_no_crash_and_no_traceback(samples, tmp_path, form):
    data, rng = (samples / f"{form}.mat").read_bytes(), np.random.default_rng(0)
    refused = 0
    for place in rng.integers(128, len(data), 150):
        (tmp_path / "a.mat").write_bytes(data[:place] + rng.bytes(1) + data[place + 1 :])
        try:
            load(tmp_path / "a.mat")
        except InputError:
            refused += 1
    assert refused > 10


def element(kind, data, order):
    return struct.pack(f"{order}2I", kind, len(data)) + data + bytes(-len(data) % 8)


@pytest.mark.parametrize(("order", "mark"), [("<", b"\0\1IM"), (">", b"\1\0MI")])
def test_matlabs_16_bit_text_and_its_opaque_objects(tmp_path, order, mark):
    def matrix(array_class, *parts):
        flags = element(6, struct.pack(f"{order}2I", array_class, 0), order)
        return element(14, flags + b"".join(element(*part, order) for part in parts), order)

    codes = struct.pack(f"{order}4H", *map(ord, "°日C本"))
    text = matrix(4, (5, struct.pack(f"{order}2i", 2, 2)), (1, b"rows"), (4, codes))
    table = matrix(17, (1, b"T"), (1, b"MCOS"), (1, b"table"), (14, b""))
    (tmp_path / "a.mat").write_bytes(b"MATLAB 5.0".ljust(124) + mark + table + text)
    with pytest.warns(InputWarning, match="T cannot be read: it holds an object"):
        assert load(tmp_path / "a.mat")["rows"].tolist() == [["°", "C"], ["日", "本"]]


def test_text_that_scipy_saved(tmp_path):
    savemat(tmp_path / "a.mat", {"rows": np.array(["é1", "ü😀"]), "unit": "éé"})
    found = load(tmp_path / "a.mat")
    assert (found["rows"].tolist(), found["unit"]) == ([["é", "1"], ["ü", "😀"]], "éé")


def test_version_7_3_gives_the_same_types(tmp_path, monkeypatch):
    from matio import save_to_mat

    path = tmp_path / "new.mat"
    others = {
        "rows": np.array(["abc", "def"]),
        "text": np.array(["25 °C 😀"]),
        "sparse": csc_array([[1.0, 0, 3], [0, 2, 0]]),
        "cell": np.array([[np.eye(2), np.array(["x"]), np.ones((1, 3))]], object),
        "struct": np.array([[(np.ones((1, 1)), np.array(["x"]))]], [("z", "O"), ("a", "O")]),
        "structs": np.array([[(np.eye(1),), (np.eye(2),)]], [("p", "O")]),
        "when": np.array([["2024-01-01"]], "datetime64[s]"),
    }
    save_to_mat(path, EXPECTED | others, version="v7.3")
    with pytest.warns(InputWarning, match="when cannot be read: it holds an object"):
        found = load(path)
    for name, expected in EXPECTED.items():
        assert_array_equal(found[name], expected, strict=True, err_msg=name)
    assert (found["text"], found["cell"][0, 1]) == ("25 °C 😀", "x")
    assert found["sparse"].toarray().tolist() == [[1, 0, 3], [0, 2, 0]]
    assert list(found["struct"].items()) == [("z", 1), ("a", "x")]
    assert found["structs"]["p"][0, 1].shape == (2, 2)

    (tmp_path / "cut.mat").write_bytes(path.read_bytes()[:2000])
    with pytest.raises(InputError, match=r"cut\.mat: .* cut short"):
        load(tmp_path / "cut.mat")
    monkeypatch.setitem(sys.modules, "h5py", None)
    with pytest.raises(SetupError, match=r"new\.mat: .*\[hdf5\]"):
        load(path)


def test_names_pick_variables_and_mat_may_be_left_off(samples):
    assert list(load(samples / "v7", "flag", "scalar")) == ["flag", "scalar"]
    with pytest.raises(InputError, match=r"has no 'X', only .*scalar"):
        load(samples / "v7", "X")


def test_windows_line_endings(samples, tmp_path):
    (tmp_path / "crlf").write_bytes((samples / "text.mat").read_bytes().replace(b"\n", b"\r\n"))
    assert_array_equal(load(tmp_path / "crlf")["matrix"], MATRIX)


@pytest.mark.parametrize("form", ["text", "binary", "v6", "v7"])
def test_a_file_cut_short_never_gives_a_traceback_or_a_partial_matrix(samples, tmp_path, form):
    data, refused = (samples / f"{form}.mat").read_bytes(), 0
    for length in range(130, len(data), 7):
        (tmp_path / "cut.mat").write_bytes(data[:length])
        try:
            found = load(tmp_path / "cut.mat")
        except InputError:
            refused += 1
            continue
        for name in found.keys() & EXPECTED.keys():
            assert_array_equal(found[name], EXPECTED[name], err_msg=f"{name} at {length}")
    assert refused > 100


def test_a_short_matrix_names_its_line(tmp_path):
    (tmp_path / "a").write_text("# name: A\n# type: matrix\n# rows: 2\n# columns: 2\n 1 2\n 3\n")
    with pytest.raises(InputError, match=r"line 5: expected 4 values .* found 3"):
        load(tmp_path / "a")


def test_doubles_that_matlab_stored_as_bytes_come_back_as_doubles(tmp_path):
    path = tmp_path / "labels.mat"
    savemat(path, {"y": np.array([[1], [0], [1]], np.uint8)})
    data = bytearray(path.read_bytes())
    assert data[144] == 9  # the array's class: uint8
    data[144] = 6  # double, as MATLAB marks it while storing a byte for each value
    path.write_bytes(data)

    y = load(path)["y"]
    assert (-y).tolist() == [[-1], [0], [-1]]
    J, _ = costFunctionReg([0.5, -0.25], [[1, 1], [1, 2], [1, 4]], y, 0)
    assert_allclose(J, 0.74772119487296529, rtol=1e-14)


def test_the_courses_files(course_data):
    movies = load(course_data / "ex8/ex8_movies.mat")
    assert (movies["Y"].dtype, movies["R"].dtype) == (float, bool)
    assert load(course_data / "ex6/ex6data1.mat")["y"].dtype == float
    assert load(course_data / "ex2/ex2data2.txt").shape == (118, 3)
