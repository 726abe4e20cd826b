"""Exercise 7."""

from pyported.assignments import OCTAVE_REF, Assignment, Function, Part
from pyported.course import rules
from pyported.course.anchoring import part
from pyported.course.ex7 import cases, mistakes
from pyported.course.outline import COURSE
from pyported.ports import clustering, reduction

assignment = Assignment(
    format=1,
    name="ex7",
    title="K-means and principal components",
    solutions=[OCTAVE_REF / "clustering", OCTAVE_REF / "reduction"],
    helpers=[OCTAVE_REF / "linear/featureNormalize.m"],
    course=COURSE,
    functions=[
        Function(
            "idx = findClosestCentroids(X, centroids)",
            cases.closest,
            [Part("Closest centroids", 30, rule=rules.any_nearest)],
            solution=clustering.findClosestCentroids,
            mistakes=mistakes.CLOSEST,
            indices=["idx"],
        ),
        Function(
            "centroids = computeCentroids(X, idx, K)",
            cases.means,
            [part("Centroid means", 30)],
            solution=clustering.computeCentroids,
            mistakes=mistakes.MEANS,
            indices=["idx"],
        ),
        Function(
            "[U, S] = pca(X)",
            cases.centred,
            [Part("Principal components", 20, rule=rules.same_components)],
            solution=reduction.pca,
            mistakes=mistakes.PCA,
        ),
        Function(
            "Z = projectData(X, U, K)",
            cases.project,
            [part("Projection", 10)],
            solution=reduction.projectData,
            mistakes=mistakes.PROJECT,
        ),
        Function(
            "X_rec = recoverData(Z, U, K)",
            cases.recover,
            [part("Recovery", 10)],
            solution=reduction.recoverData,
            mistakes=mistakes.RECOVER,
        ),
    ],
)
