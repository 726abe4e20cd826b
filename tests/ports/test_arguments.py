"""What the ports accept, what they refuse, and how they travel."""

import subprocess
import sys

import cloudpickle
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csc_array

import pyported as port
from pyported import ports
from pyported.errors import ArgumentError, InputError, SetupError
from pyported.values.convert import to_python
from tests.parity.agreement import port_of
from tests.parity.cases import CASES

X = np.array([[1, 1], [1, 2], [1, 4]])
Y = [1, 0, 1]
THETA = [0.5, -0.25]
NAN = [[1, 1], [1, np.nan], [1, 4]]

VECTOR_FORMS = [list, tuple, pd.Series, pd.DataFrame, np.atleast_2d, lambda v: v[:, None]]
MATRIX_FORMS = [np.ndarray.tolist, pd.DataFrame, np.asfortranarray, lambda A: A.astype(object)]


def numbers(outputs):
    return np.concatenate(outputs if isinstance(outputs, tuple) else [outputs], axis=None)


@pytest.mark.parametrize("function", sorted(CASES.keys() - {"spam/porterStemmer"}))
def test_every_form_of_an_array_gives_the_same_values(function):
    calls = list(CASES[function](np.random.default_rng(1)))
    args, call = to_python(tuple(calls[len(calls) * 2 // 3])), port_of(function)
    expected = numbers(call(*args))
    for position, arg in enumerate(args):
        if isinstance(arg, np.ndarray) and arg.size:
            for form in {1: VECTOR_FORMS, 2: MATRIX_FORMS}.get(arg.ndim, []):
                changed = call(*args[:position], form(arg), *args[position + 1 :])
                assert_allclose(numbers(changed), expected, rtol=1e-11, atol=1e-13)


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int8, np.int64, np.float32, ">f8"])
def test_every_real_dtype_is_computed_as_double(dtype):
    X, y = np.array([[1, 0], [1, 1], [1, 1]]), np.array(Y)
    expected = numbers(port.costFunctionReg(THETA, X * 1.0, y * 1.0, 1))
    found = port.costFunctionReg(THETA, X.astype(dtype), y.astype(dtype), np.ones((), dtype))
    assert_array_equal(numbers(found), expected)


@pytest.mark.parametrize("shape", [(2,), (2, 1), (1, 2)])
def test_the_gradient_has_thetas_shape_and_other_vectors_are_flat(shape):
    theta = np.reshape(THETA, shape)
    for J, grad in port.costFunctionReg(theta, X, Y, 1), port.linearRegCostFunction(X, Y, theta, 1):
        assert (type(J), grad.shape) == (float, shape)
    assert port.predict(theta, X).shape == (3,)
    assert port.gradientDescent(X, Y, theta, 0.1, 1)[0].shape == (2,)


def test_a_flat_example_is_one_row():
    assert_array_equal(port.predict([-1, 1], [1, 3]), [1])
    assert_array_equal(port.findClosestCentroids([[9, 9]], [0, 0]), [1])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: port.costFunction(THETA, X, [1, 0]), "y has 2 entries but needs 3"),
        (lambda: port.costFunction(THETA, X, 1), "y has 1 entries but needs 3"),
        (lambda: port.costFunction([1, 2, 3], X, Y), "X has 2 columns but needs 3"),
        (lambda: port.costFunction(THETA, X, X), r"y must be a vector.*\(3, 2\)"),
        (lambda: port.costFunction(THETA, X, [1, -1, 1]), "y must hold only 0 and 1.* -1"),
        (lambda: port.costFunction(THETA, X, [1, np.nan, 1]), "only 0 and 1.* nan"),
        (lambda: port.costFunction(THETA, X[:0], []), "X is empty"),
        (lambda: port.costFunction(THETA, [[1, 2], [1]], Y), "X must be a rectangular array"),
        (lambda: port.costFunction(THETA, X, ["1", "0", "1"]), "y must hold real numbers"),
        (lambda: port.costFunction(THETA, X * 1j, Y), "not complex numbers"),
        (lambda: port.costFunction(None, X, Y), "theta must hold real numbers, not None"),
        (lambda: port.costFunction(THETA, np.ma.masked_equal(X, 4), Y), "X has masked entries"),
        (lambda: port.costFunctionReg(THETA, X, Y, -1), "lambda_ must not be negative"),
        (lambda: port.costFunctionReg(THETA, X, Y, [1, -1]), "lambda_ must not be negative"),
        (lambda: port.costFunctionReg(THETA, X, Y, np.nan), "lambda_ must be finite"),
        (lambda: port.normalEqnReg(X, Y, [1, 2, 3]), "lambda_ has 3 entries but needs 2"),
        (lambda: port.normalEqn(NAN, Y), "X holds NaN"),
        (lambda: port.normalEqn(X, [1, np.nan, 1]), "y holds NaN"),
        (lambda: port.predict(THETA, NAN), "no prediction"),
        (lambda: port.predictOneVsAll(np.ones((2, 3)), NAN), "no prediction"),
        (lambda: port.predictOneVsAll(np.ones((4, 2)), X), "leave out the ones"),
        (lambda: port.gradientDescent(NAN, Y, THETA, 0.1, 5), "starting cost is not finite"),
        (lambda: port.gradientDescent(X, Y, THETA, 0.1, 2.5), "num_iters must be a whole number"),
        (lambda: port.featureNormalize(X), r"X\[:, 0\] is constant"),
        (lambda: port.featureNormalize([0.1] * 7), "is constant"),
        (lambda: port.oneVsAll(X, [0, 1, 2], 3, 1), "from 1 to 3.* holds 0"),
        (lambda: port.oneVsAll(NAN, [1, 2, 3], 3, 1), "X holds NaN"),
        (lambda: port.computeCentroids(X, [1, 1.5, 2], 2), "idx must hold whole numbers"),
        (lambda: port.nnCostFunction(np.ones(5), 2, 1, 2, X, [1, 2, 1], 0), "needs 7"),
        (lambda: port.findClosestCentroids(NAN, X), "holds NaN"),
        (lambda: port.kMeansInitCentroids(X, 4), "only 3 rows"),
        (lambda: port.pca(NAN), "X holds NaN"),
        (lambda: port.projectData(X, np.eye(2), 3), "U has only 2 columns"),
        (lambda: port.multivariateGaussian(X, THETA, [1, 0]), "Sigma2 must be positive"),
        (lambda: port.multivariateGaussian(X, THETA, np.ones((2, 2))), "positive definite"),
        (lambda: port.multivariateGaussian(X, THETA, [[2, 1], [0, 2]]), "symmetric"),
        (lambda: port.cofiCostFunc(np.ones(5), X, X > 1, 3, 2, 1, 0), "as num_users says"),
        (lambda: port.normalizeRatings(X, X), "R must hold only 0 and 1"),
        (lambda: port.normalizeRatings(X, X[:1] > 1), r"R has shape \(1, 2\)"),
        (lambda: port.gaussianKernel([1, 2], [1], 1), "x2 has 1 entries but needs 2"),
        (lambda: port.gaussianKernel([1], [1], 0), "sigma must be positive"),
        (lambda: port.svmTrain(X, Y, 1, "linear"), "kernelFunction must be a function"),
        (lambda: port.svmTrain(*np.ones((2, 20_001)), 1, port.linearKernel), "past the limit"),
        (lambda: port.svmPredict({}, X), "what svmTrain returns"),
        (lambda: port.emailFeatures([0, 5]), "from 1 to 1899"),
        (lambda: port.processEmail(b"hello", ["hello"]), "must be text, not bytes"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ArgumentError, match=message):
        call()


def test_a_missing_or_misnumbered_vocabulary_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=r"cannot read vocab\.txt"):
        port.processEmail("hello")
    (tmp_path / "vocab.txt").write_text("1\tant\n3\tbee\n")
    with pytest.raises(InputError, match=r"vocab\.txt must have a number and a word"):
        port.processEmail("hello")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_mail_and_vocabulary_are_read_as_editors_save_them(tmp_path, encoding):
    (tmp_path / "words").write_text("1\tcaf\n2\topen\n", encoding, newline="\r\n")
    (tmp_path / "mail").write_text("Opening a café\n", encoding, newline="\r\n")
    vocabulary = port.getVocabList(tmp_path / "words")
    assert_array_equal(port.processEmail(port.readFile(tmp_path / "mail"), vocabulary), [2, 1])


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.svm", None)
    monkeypatch.setitem(sys.modules, "nltk.stem.porter", None)
    with pytest.raises(SetupError, match=r"pyported\[svm\]"):
        port.svmTrain(X, Y, 1, port.linearKernel)
    with pytest.raises(SetupError, match=r"pyported\[svm\]"):
        port.porterStemmer("words")


def test_ports_travel_by_value_to_a_process_that_cannot_import_them():
    rng = np.random.default_rng(0)
    cloudpickle.register_pickle_by_value(ports)
    try:
        names = [name for name in CASES if not name.startswith("spam/p")]  # NLTK is slow to load
        calls = [(port_of(name), to_python(tuple(next(iter(CASES[name](rng)))))) for name in names]
        payload = cloudpickle.dumps(calls)
    finally:
        cloudpickle.unregister_pickle_by_value(ports)
    program = (
        "import pickle, sys; sys.modules['pyported.ports'] = None;"
        "pickle.dump([f(*args) for f, args in pickle.load(sys.stdin.buffer)], sys.stdout.buffer)"
    )
    done = subprocess.run([sys.executable, "-c", program], input=payload, capture_output=True)
    assert done.stderr == b""
    for (function, args), result in zip(calls, cloudpickle.loads(done.stdout), strict=True):
        assert_array_equal(numbers(result), numbers(function(*args)))


def test_using_a_port_loads_no_heavy_library():
    program = (
        "import sys, pyported; assert 'numpy' not in sys.modules;"
        "[getattr(pyported, name) for name in pyported.__all__];"
        "print(list({'scipy', 'sklearn', 'nltk', 'matplotlib'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"


def test_a_sparse_matrix_gives_what_a_full_one_does():
    assert port.computeCost(csc_array(X), Y, [1, 2]) == port.computeCost(X, Y, [1, 2])


def test_one_point_may_be_a_vector():
    assert_array_equal(port.findClosestCentroids([1, 3.5], X), [3])


def test_functions_written_as_in_octave_may_return_a_1x1_matrix_and_a_row():
    def cost(t):
        return [t.T @ t, 2 * t.T]

    column = np.array([[1.0], [2.0]])
    assert_allclose(port.descend(cost, column, 0.25, 1)[0], column / 2)
    assert_allclose(port.computeNumericalGradient(cost, column), 2 * column)
    assert_allclose(port.kernelMatrix(lambda a, b: a[None] @ b[:, None], X, X), X @ X.T)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_units_whose_squares_leave_the_range_of_doubles(unit):
    assert_allclose(port.normalEqn(X * [1, unit], [3, 5, 9]) * [1, unit], [1, 2])
    assert port.gaussianKernel([0], [1], unit) == (unit > 1)


@pytest.mark.parametrize("dtype", [np.intp, np.float64])
@pytest.mark.parametrize("word", [-1, 0, 4])
def test_a_word_outside_the_vocabulary_is_refused(dtype, word):
    with pytest.raises(ArgumentError, match=f"from 1 to 3, .* holds {word}"):
        port.emailFeatures(np.array([1, word], dtype), 3)


@pytest.mark.parametrize("columns", [2, 4])
def test_pca_of_many_rows_is_the_covariances_decomposition(columns):
    points = np.random.default_rng(0).normal(size=(600, columns))
    U, S = port.pca(points)
    assert_allclose(U @ S @ U.T, points.T @ points / 600, atol=1e-14)
