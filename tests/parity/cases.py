"""Calls beyond those used in grading: the ungraded helpers, sizes of one and awkward data.

Each generator takes a random generator and yields tuples of arguments.
"""

from functools import partial

import numpy as np

from pyported import gaussianKernel, linearKernel
from pyported.values import Handle, Row

# Examples and parameters.
SHAPES = [(1, 1), (1, 3), (4, 1), (2, 2), (3, 7), (9, 3), (40, 12)]
KERNELS = {"gaussianKernel": gaussianKernel, "linearKernel": linearKernel}
LINEAR = Handle("@linearKernel", "linearKernel", KERNELS)


def kernel(text):
    """A kernel of a and b whose text is the same in both languages."""
    return Handle(f"@(a, b) {text}", f"lambda a, b: {text}", KERNELS)


def design(rng, m, n):
    return np.column_stack([np.ones(m), rng.normal(size=(m, n - 1))])


def penalties(rng, n):
    return 0.0, 1.7, rng.uniform(0.5, 5, n)


def linear(rng):
    for m, n in SHAPES:
        yield design(rng, m, n), rng.normal(size=m), rng.normal(size=n)


def logistic(rng):
    """Scores stay moderate, since the plain formula loses digits in 1 - h."""
    for X, y, theta in linear(rng):
        yield theta / np.sqrt(len(theta)), X, y > 0


def linear_penalised(rng):
    for X, y, theta in linear(rng):
        for lambda_ in penalties(rng, len(theta)):
            yield X, y, theta, lambda_


def logistic_penalised(rng):
    for theta, X, y in logistic(rng):
        for lambda_ in penalties(rng, len(theta)):
            yield theta, X, y, lambda_


def descent(rng):
    for args in linear(rng):
        for steps in 0, 1, 25:
            yield *args, 0.02, steps


def penalised_descent(rng, binary=False):
    for X, y, theta, lambda_ in linear_penalised(rng):
        yield X, y > 0 if binary else y, theta / len(theta), 0.02, 25, lambda_


def least_squares(rng):
    for X, y, _ in linear(rng):
        yield X, y
    X = design(rng, 8, 3)
    yield np.column_stack([X, 3 * X[:, 1], np.zeros(8)]), rng.normal(size=8)


def ridge(rng):
    for X, y in least_squares(rng):
        for lambda_ in penalties(rng, X.shape[1]):
            yield X, y, lambda_


def splits(rng):
    for m, held_out, n in (1, 1, 1), (1, 4, 2), (12, 5, 4), (3, 8, 5):
        X, Xval = design(rng, m, n), design(rng, held_out, n)
        yield X, rng.normal(size=m), Xval, rng.normal(size=held_out)


def tables(rng, least=1):
    for m, n in SHAPES:
        if m >= least:
            yield (rng.normal(size=(m, n)) * 10.0 ** rng.integers(-3, 1, n),)


def any_shape(rng):
    yield (np.array([-np.inf, -1000, -30, -0.0, 1e-300, 30, 1000, np.inf, np.nan]),)
    yield from [(0.3,), (np.zeros((0, 3)),), (rng.normal(size=(2, 3, 4)),)]


def feature_maps(rng):
    for m in 1, 2, 30:
        yield tuple(rng.normal(size=(2, m)))
        for degree in 0, 1, 9:
            yield *rng.normal(size=(2, m)), degree


def classes(rng):
    for m, n, K in (6, 1, 2), (60, 3, 13):
        yield rng.normal(size=(m, n)), np.arange(m) % K + 1, K, 0.5


def networks(rng):
    for m, n, h, K in (1, 1, 1, 1), (1, 3, 2, 4), (6, 1, 4, 2), (30, 7, 5, 13):
        yield rng.normal(size=(h, n + 1)), rng.normal(0, 0.5, (K, h + 1)), rng.normal(size=(m, n))


def network_costs(rng):
    for Theta1, Theta2, X in networks(rng):
        params = np.concatenate([Theta1.ravel("F"), Theta2.ravel("F")])
        y = rng.integers(1, len(Theta2) + 1, len(X))
        yield params, X.shape[1], len(Theta1), len(Theta2), X, y, 0.7


def centroids(rng):
    for m, n, K in (1, 1, 1), (1, 3, 2), (5, 1, 3), (40, 4, 13), (300, 2, 300):
        yield rng.normal(size=(m, n)), rng.normal(size=(K, n))
    yield rng.integers(0, 3, (30, 2)), rng.integers(0, 3, (6, 2))  # ties
    yield 1e9 + rng.normal(size=(30, 2)), 1e9 + rng.normal(size=(4, 2))
    yield rng.normal(size=(9, 2)), np.array([[np.nan, np.nan], [0, 1], [1, 0]])


def memberships(rng):
    for X, centres in centroids(rng):
        yield X, rng.integers(1, len(centres) + 1, len(X)), len(centres)


def projections(rng, back=False):
    for m, n, K in (1, 1, 1), (1, 3, 2), (5, 4, 1), (2, 6, 6):
        yield rng.normal(size=(m, K if back else n)), rng.normal(size=(n, n)), K


def densities(rng):
    for m, n in SHAPES:
        X, mu, root = rng.normal(size=(m, n)), rng.normal(size=n), rng.normal(size=(n, n))
        yield X, mu, rng.uniform(0.5, 2, n)
        yield X, Row(mu), Row(rng.uniform(0.5, 2, n))
        yield X, mu, root @ root.T + np.eye(n)


def thresholds(rng):
    for m in 1, 2, 200:
        pval = rng.random(m)
        yield rng.random(m) > pval, pval
    yield np.zeros(3), rng.random(3)
    yield np.ones(3), np.full(3, 0.2)
    yield rng.random(40) < 0.5, rng.integers(0, 11, 40) / 10  # values that lie on the grid


def ratings(rng):
    for movies, users in (1, 1), (1, 4), (5, 1), (7, 3), (400, 200):
        Y, R = rng.integers(1, 6, (movies, users)) * 1.0, rng.random((movies, users)) < 0.5
        yield Y, R * 1.0
        yield np.asfortranarray(Y), np.asfortranarray(R)


def rating_costs(rng):
    """Whole parameters keep the long sums exact, in whichever order they are added."""
    for Y, R in ratings(rng):
        for features in 1, 3:
            params = rng.integers(-3, 4, sum(Y.shape) * features)
            yield params, Y, R, Y.shape[1], Y.shape[0], features, 1.5


def kernel_matrices(rng):
    texts = [f"gaussianKernel(a, b, {sigma})" for sigma in (0.01, 0.7, 30)]
    texts += ["2 * gaussianKernel(a, b, 1)", "max(0, linearKernel(a, b))", "sum(abs(a - b))"]
    for function in LINEAR, *map(kernel, texts):
        for m, k, n in (1, 1, 1), (6, 4, 3):
            yield function, rng.normal(size=(m, n)), rng.normal(size=(k, n))


def emails(rng):
    vocabulary = ["bui", "dollar", "dollarnumb", "emailaddr", "httpaddr", "number", "caf", "is"]
    pieces = ["Buying", "BUY", "$$", "12", "a@b.c", "https://x", "http://", "<a b>", "is", "café"]
    pieces += [*" \t\n\r@/#.-:&*+=[]?!(){},'\"><_;%\\^`|~", "\u00a0", "\u212a", *"        "]
    yield "", vocabulary
    for _ in range(25):
        yield "".join(rng.choice(pieces, 60)), vocabulary


def words(rng):
    """Every suffix that the stemmer knows, alone and in pairs, after roots of each kind."""
    suffixes = """s es sses ies ss eed ed ing y at bl iz e ll ational tional enci anci izer bli abli
        alli entli eli ousli ization ation ator alism iveness fulness ousness aliti iviti biliti
        logi logy icate ative alize iciti ical ful ness al ance ence er ic able ible ant ement ment
        ent sion tion ion ou ism ate iti ous ive ize"""
    roots = ["", "a", "b", "y", "hop", "hopp", "fizz", "trekk", "sky", "box", "yay", "generat"]
    endings = suffixes.split()
    for ending in endings:
        for root in rng.choice(roots, 3, replace=False):
            yield (str(root + ending),)
            yield (str(root + rng.choice(endings) + ending),)
    yield ("Running",)


def gradients(rng):
    cost = Handle("@(t) sum(sin(t(:)) .^ 3)", "lambda t: np.sum(np.sin(t) ** 3)")
    for shape in (1, 1), (5, 1), (2, 3):
        yield cost, rng.normal(size=shape)


CASES = {
    "anomaly/estimateGaussian": tables,
    "anomaly/multivariateGaussian": densities,
    "anomaly/selectThreshold": thresholds,
    "clustering/computeCentroids": memberships,
    "clustering/findClosestCentroids": centroids,
    "clustering/runkMeans": lambda rng: (
        (X, start, rounds) for X, start in centroids(rng) if len(X) < 99 for rounds in (0, 1, 12)
    ),
    "linear/computeCost": linear,
    "linear/computeCostMulti": linear,
    "linear/featureNormalize": partial(tables, least=2),
    "linear/gradientDescent": descent,
    "linear/gradientDescentMulti": descent,
    "linear/gradientDescentReg": penalised_descent,
    "linear/learningCurve": lambda rng: ((*sets, λ) for sets in splits(rng) for λ in (0, 0.3)),
    "linear/linearRegCostFunction": linear_penalised,
    "linear/normalEqn": least_squares,
    "linear/normalEqnReg": ridge,
    "linear/polyFeatures": lambda rng: ((rng.normal(size=m), p) for m, p in SHAPES),
    "linear/trainLinearReg": ridge,
    "linear/validationCurve": splits,
    "linear/warmUpExercise": lambda rng: [()],
    "logistic/costFunction": logistic,
    "logistic/costFunctionReg": logistic_penalised,
    "logistic/logisticDescentReg": partial(penalised_descent, binary=True),
    "logistic/lrCostFunction": logistic_penalised,
    "logistic/mapFeature": feature_maps,
    "logistic/oneVsAll": classes,
    "logistic/predict": lambda rng: ((theta, X) for theta, X, _ in logistic(rng)),
    "logistic/predictOneVsAll": lambda rng: ((Theta, X) for Theta, _, X in networks(rng)),
    "logistic/sigmoid": any_shape,
    "neural/debugInitializeWeights": lambda rng: SHAPES,
    "neural/nnCostFunction": network_costs,
    "neural/predict": networks,
    "neural/sigmoidGradient": any_shape,
    "optimize/computeNumericalGradient": gradients,
    "recommender/cofiCostFunc": rating_costs,
    "recommender/normalizeRatings": ratings,
    "reduction/pca": lambda rng: (
        (rng.normal(size=(m, n)) * 0.6 ** np.arange(n),) for m, n in [(1, 1), (4, 1), (50, 4)]
    ),
    "reduction/projectData": projections,
    "reduction/recoverData": partial(projections, back=True),
    "spam/emailFeatures": lambda rng: [(np.zeros(0),), (1899,), (Row([2, 2, 1]), 3)],
    "spam/porterStemmer": words,
    "spam/processEmail": emails,
    "svm/gaussianKernel": lambda rng: ((Row(X[0]), theta, 1.3) for X, _, theta in linear(rng)),
    "svm/kernelMatrix": kernel_matrices,
    "svm/linearKernel": lambda rng: ((Row(X[0]), theta) for X, _, theta in linear(rng)),
}
