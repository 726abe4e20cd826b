"""What the eight exercises have in common, without the cost of loading them all."""

from pyported.assignments import Course

COURSE = Course(
    functions={
        "ex1": [
            "warmUpExercise",
            "computeCost",
            "gradientDescent",
            "featureNormalize",
            "computeCostMulti",
            "gradientDescentMulti",
            "normalEqn",
        ],
        "ex2": ["sigmoid", "costFunction", "predict", "costFunctionReg"],
        "ex3": ["lrCostFunction", "oneVsAll", "predictOneVsAll", "predict"],
        "ex4": ["sigmoidGradient", "nnCostFunction"],
        "ex5": ["linearRegCostFunction", "learningCurve", "polyFeatures", "validationCurve"],
        "ex6": ["gaussianKernel", "dataset3Params", "processEmail", "emailFeatures"],
        "ex7": ["findClosestCentroids", "computeCentroids", "pca", "projectData", "recoverData"],
        "ex8": ["estimateGaussian", "selectThreshold", "cofiCostFunc"],
    },
    shared=["sigmoid", "predict", "featureNormalize"],
    aliases={f"exercise{number}": f"ex{number}" for number in range(1, 9)},
)
