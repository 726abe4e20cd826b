"""The figures that the course prints, from the ports and from octave_ref, on the course's data.

A figure is given as text and must match to its last printed digit.
"""

from decimal import Decimal

import numpy as np
import pytest

from pyported import load
from pyported.values.compare import plain
from pyported.values.convert import to_python
from tests.parity.agreement import output_count, port_of
from tests.parity.cases import LINEAR

pytestmark = pytest.mark.parity


@pytest.fixture(params=["python", "octave"])
def call(request):
    """Call a function on one side. Numbers come back as floats and vectors 1-D."""

    def run(function, *args):
        count = output_count(function)
        if request.param == "octave":
            [outputs] = request.getfixturevalue("reference")(function, [args], count)
        else:
            outputs = port_of(function)(*to_python(args))
            outputs = outputs if count > 1 else [outputs]
        return tuple(map(plain, outputs)) if count > 1 else plain(outputs[0])

    return run


def assert_prints(values, figures):
    for value, figure in zip(np.ravel(values), figures.split(), strict=True):
        last_digit = 10.0 ** Decimal(figure).as_tuple().exponent
        assert abs(value - float(figure)) <= last_digit / 2, f"{value} is not {figure}"


def ones_and(X):
    return np.column_stack([np.ones(len(X)), X])


def table(path):
    data = load(path)
    return data[:, :-1], data[:, -1]


def test_ex1(call, course_data):
    x, y = table(course_data / "ex1/ex1data1.txt")
    X = ones_and(x)
    assert_prints(call("linear/computeCost", X, y, np.zeros(2)), "32.07")
    assert_prints(call("linear/computeCost", X, y, np.array([-1, 2])), "54.24")
    theta, _ = call("linear/gradientDescent", X, y, np.zeros(2), 0.01, 1500)
    assert_prints(theta, "-3.6303 1.1664")


def test_ex1_houses(call, course_data):
    """The course prints nothing here. These are from independent solutions run in Octave."""
    X, y = table(course_data / "ex1/ex1data2.txt")
    X_norm, mu, sigma = call("linear/featureNormalize", X)
    assert_prints([mu, sigma], "2000.680851 3.170212766 794.7023535 0.7609818868")
    theta, _ = call("linear/gradientDescentMulti", ones_and(X_norm), y, np.zeros(3), 0.01, 400)
    assert_prints(theta, "334302.06399 100087.11601 3673.548451")
    assert_prints(call("linear/normalEqn", ones_and(X), y) @ [1, 1650, 3], "293081.4643")


def test_ex2(call, course_data):
    scores, y = table(course_data / "ex2/ex2data1.txt")
    X = ones_and(scores)
    J, grad = call("logistic/costFunction", np.zeros(3), X, y)
    assert_prints([J, *grad], "0.693 -0.1000 -12.0092 -11.2628")
    J, grad = call("logistic/costFunction", np.array([-24, 0.2, 0.2]), X, y)
    assert_prints([J, *grad], "0.218 0.043 2.566 2.647")
    theta, J, _ = call("logistic/trainLogisticReg", X, y, 0)
    assert_prints([J, *theta], "0.203 -25.161 0.206 0.201")
    assert_prints(call("logistic/sigmoid", theta @ [1, 45, 85]), "0.776")
    assert_prints(100 * np.mean(call("logistic/predict", theta, X) == y), "89.0")


def test_ex2_regularized(call, course_data):
    tests, y = table(course_data / "ex2/ex2data2.txt")
    X = call("logistic/mapFeature", *tests.T)
    J, grad = call("logistic/costFunctionReg", np.zeros(28), X, y, 1)
    assert_prints([J, *grad[:5]], "0.693 0.0085 0.0188 0.0001 0.0503 0.0115")
    J, grad = call("logistic/costFunctionReg", np.ones(28), X, y, 10)
    assert_prints([J, *grad[:5]], "3.16 0.3460 0.1614 0.1948 0.2269 0.0922")
    theta, _, _ = call("logistic/trainLogisticReg", X, y, 1)
    assert_prints(100 * np.mean(call("logistic/predict", theta, X) == y), "83.1")


def test_ex3(call):
    X, y = ones_and(np.arange(1, 16).reshape(5, 3, order="F") / 10), np.arange(5) % 2 == 0
    J, grad = call("logistic/lrCostFunction", np.array([-2, -1, 1, 2]), X, y, 3)
    assert_prints([J, *grad], "2.534819 0.146561 -0.548558 0.724722 1.398003")


def test_ex4(call):
    assert_prints(call("neural/sigmoidGradient", 0), "0.250000")


def test_ex5(call, course_data):
    data = load(course_data / "ex5/ex5data1.mat")
    J, grad = call("linear/linearRegCostFunction", ones_and(data["X"]), data["y"], np.ones(2), 1)
    assert_prints([J, *grad], "303.993192 -15.303016 598.250744")

    powers = [call("linear/polyFeatures", data[name], 8) for name in ("X", "Xval", "Xtest")]
    _, mu, sigma = call("linear/featureNormalize", powers[0])
    X, Xval, Xtest = (ones_and((part - mu) / sigma) for part in powers)
    lambdas, _, errors = call("linear/validationCurve", X, data["y"], Xval, data["yval"])
    assert lambdas[errors.argmin()] == 3
    theta = call("linear/trainLinearReg", X, data["y"], 3)
    assert_prints(call("linear/computeCost", Xtest, data["ytest"], theta), "3.8599")
    # The exact solutions, which the course's own fmincg stops short of.
    assert_prints(errors[:6], "53.8814 9.8402 16.2979 16.9462 12.8289 7.587013")


def test_ex6_kernel_and_parameters(call, course_data):
    similarity = call("svm/gaussianKernel", np.array([1, 2, 1]), np.array([0, 4, -1]), 2)
    assert_prints(similarity, "0.324652")
    data = load(course_data / "ex6/ex6data3.mat")
    assert call("svm/dataset3Params", data["X"], data["y"], data["Xval"], data["yval"]) == (1, 0.1)


def test_ex6_email(call, course_data):
    vocabulary = port_of("spam/getVocabList")(course_data / "ex6/vocab.txt")
    text = call("spam/readFile", str(course_data / "ex6/emailSample1.txt"))
    indices = call("spam/processEmail", text, vocabulary)
    assert (len(indices), *indices[:5]) == (53, 86, 916, 794, 1077, 883)
    features = call("spam/emailFeatures", indices)
    assert (len(features), features.sum()) == (1899, 45)


@pytest.mark.parametrize("side", ["python", "octave"])
def test_ex6_spam_accuracy(side, course_data, request):
    files = [course_data / f"ex6/spam{part}.mat" for part in ("Train", "Test")]
    data = load(files[0]) | load(files[1])
    if side == "python":
        model = port_of("svm/svmTrain")(data["X"], data["y"], 0.1, to_python(LINEAR))
        found = [port_of("svm/svmPredict")(model, data[name]) for name in ("X", "Xtest")]
    else:
        octave = request.getfixturevalue("octave")
        octave.push("files", tuple(map(str, files)))
        octave.eval(
            "load(files{1}); load(files{2}); model = svmTrain(X, y, 0.1, @linearKernel);"
            "p = svmPredict(model, X); ptest = svmPredict(model, Xtest);"
        )
        found = octave.pull(["p", "ptest"])
    training, test = (
        100 * np.mean(p.ravel() == data[name].ravel())
        for p, name in zip(found, ("y", "ytest"), strict=True)
    )
    assert_prints(training, "99.8")
    # Not the course's "about 98.5", which its random search gives by stopping short of the optimum.
    # Our Octave solver and libsvm, which share no code, both get 989 of the 1,000 right.
    assert_prints(test, "98.9")


def test_ex7_k_means(call, course_data):
    X = load(course_data / "ex7/ex7data2.mat")["X"]
    idx = call("clustering/findClosestCentroids", X, np.array([[3, 3], [6, 2], [8, 5]]))
    assert list(idx[:3]) == [1, 3, 2]
    centroids = call("clustering/computeCentroids", X, idx, 3)
    assert_prints(centroids, "2.428301 3.157924 5.813503 2.633656 7.119387 3.616684")


def test_ex7_pca(call, course_data):
    X, _, _ = call("linear/featureNormalize", load(course_data / "ex7/ex7data1.mat")["X"])
    U, _ = call("reduction/pca", X)
    assert_prints(U[:, 0], "-0.707107 -0.707107")
    Z = call("reduction/projectData", X, U, 1)
    assert_prints(Z[0], "1.481274")
    assert_prints(call("reduction/recoverData", Z, U, 1)[0], "-1.047419 -1.047419")


@pytest.mark.parametrize(
    ("file", "figures", "outliers"),
    [("ex8data1.mat", "8.99e-05 0.875000", 6), ("ex8data2.mat", "1.38e-18 0.615385", 117)],
)
def test_ex8_anomalies(call, course_data, file, figures, outliers):
    data = load(course_data / "ex8" / file)
    fitted = call("anomaly/estimateGaussian", data["X"])
    p, pval = (call("anomaly/multivariateGaussian", data[name], *fitted) for name in ("X", "Xval"))
    epsilon, F1 = call("anomaly/selectThreshold", data["yval"], pval)
    assert_prints([epsilon, F1], figures)
    assert np.sum(p < epsilon) == outliers


@pytest.mark.parametrize(("lambda_", "figure"), [(0, "22.22"), (1.5, "31.34")])
def test_ex8_recommender(call, course_data, lambda_, figure):
    data = load(course_data / "ex8/ex8_movies.mat") | load(course_data / "ex8/ex8_movieParams.mat")
    params = np.concatenate([data["X"][:5, :3].ravel("F"), data["Theta"][:4, :3].ravel("F")])
    Y, R = data["Y"][:5, :4], data["R"][:5, :4]
    assert_prints(call("recommender/cofiCostFunc", params, Y, R, 4, 5, 3, lambda_)[0], figure)
