"""Migrate, cross-check and autograde Octave/MATLAB coursework.

Every public name is imported on first use, so commands start quickly and the package still imports
in the sandbox, which hides the ports. ``__init__.pyi`` gives the names their types.
"""

from importlib import import_module

_MODULES = {
    "loading": "load",
    "optimize": "fmincg fminunc optimget optimoptions optimset",
    "ports.anomaly": "estimateGaussian multivariateGaussian selectThreshold",
    "ports.clustering": "computeCentroids findClosestCentroids kMeansInitCentroids runkMeans",
    "ports.linear": (
        "computeCost computeCostMulti featureNormalize gradientDescent gradientDescentMulti "
        "gradientDescentReg learningCurve linearRegCostFunction normalEqn normalEqnReg "
        "polyFeatures trainLinearReg validationCurve warmUpExercise"
    ),
    "ports.logistic": (
        "costFunction costFunctionReg logisticDescentReg lrCostFunction mapFeature oneVsAll "
        "predict predictOneVsAll sigmoid trainLogisticReg"
    ),
    "ports.neural": (
        "checkNNGradients debugInitializeWeights nnCostFunction randInitializeWeights "
        "sigmoidGradient"
    ),
    "ports.optimize": "computeNumericalGradient descend",
    "ports.recommender": "checkCostFunction cofiCostFunc normalizeRatings",
    "ports.reduction": "pca projectData recoverData",
    "ports.spam": "emailFeatures getVocabList porterStemmer processEmail readFile",
    "ports.svm": ("dataset3Params gaussianKernel kernelMatrix linearKernel svmPredict svmTrain"),
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}

__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    globals()[name] = value
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
