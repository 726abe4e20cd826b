"""Known mistakes in k-means and principal component analysis."""

import numpy as np

from pyported.course.arrays import zeroed
from pyported.course.mistake_builders import Step, mistakes, slip
from pyported.values import Array


def closest(
    X: Array,
    centroids: Array,
    distance: Step = lambda offsets: np.sum(offsets**2, axis=2),
    choose: Step = lambda distances: distances.argmin(axis=1) + 1,
) -> Array:
    return np.asarray(choose(distance(X[:, None] - centroids)))


CLOSEST = mistakes(
    closest,
    slip(
        "city_block_distance",
        "You add up absolute differences. K-means uses the straight-line distance.",
        distance=lambda offsets: np.abs(offsets).sum(axis=2),
    ),
    slip(
        "differences_not_squared",
        "The differences are added with their signs, so a far centroid can look nearest.",
        distance=lambda offsets: offsets.sum(axis=2),
    ),
    slip(
        "differences_squared_after_sum",
        "The differences are added before their signs are removed, so they can cancel.",
        distance=lambda offsets: offsets.sum(axis=2) ** 2,
    ),
    slip(
        "two_features",
        "Your distance uses the first two features only. Points may have any number of them.",
        distance=lambda offsets: np.sum(offsets[:, :, :2] ** 2, axis=2),
    ),
    slip(
        "farthest_centroid",
        "You choose the farthest centroid for each point.",
        choose=lambda distances: distances.argmax(axis=1) + 1,
    ),
    slip(
        "distance_for_index",
        "You return the smallest squared distance. The task asks which centroid has it.",
        choose=lambda distances: distances.min(axis=1),
    ),
    slip(
        "loop_over_centroids_count",
        "Only the first K points are assigned. K counts the centroids, not the points.",
        choose=lambda distances: zeroed(distances.argmin(axis=1) + 1, np.s_[distances.shape[1] :]),
    ),
)


def means(
    X: Array, idx: Array, K: int, centre: Step = lambda members, X, K: members.mean(axis=0)
) -> Array:
    rows = [centre(X[idx == k + 1], X, K) for k in range(int(K))]
    return np.array([np.broadcast_to(row, X.shape[1]) for row in rows])


MEANS = mistakes(
    means,
    slip(
        "sum_for_mean",
        "Each centroid is the sum of its points, which lies far outside the cluster.",
        centre=lambda members, X, K: members.sum(axis=0),
    ),
    slip(
        "divided_by_all_points",
        "Each cluster's sum is divided by the number of all points, not by its own size.",
        centre=lambda members, X, K: members.sum(axis=0) / len(X),
    ),
    slip(
        "divided_by_cluster_count",
        "Each cluster's sum is divided by K, not by the number of points in it.",
        centre=lambda members, X, K: members.sum(axis=0) / K,
    ),
    slip(
        "mean_over_features",
        "All of a centroid's coordinates are the same number. Average each feature separately.",
        centre=lambda members, X, K: members.mean(),
    ),
    slip(
        "lone_member_collapses",
        "A cluster of one point gets the mean of that point's coordinates. "
        "Given a single row, Octave's mean and sum run along it, unless you name the dimension.",
        centre=lambda members, X, K: members.mean(axis=0 if len(members) > 1 else 1),
    ),
    slip(
        "first_feature_only",
        "Every coordinate is the mean of the first feature. Do you select whole rows of X?",
        centre=lambda members, X, K: members[:, 0].mean(),
    ),
    slip(
        "two_features",
        "Only the first two coordinates are computed. Points may have any number of features.",
        centre=lambda members, X, K: zeroed(members.mean(axis=0), np.s_[2:]),
    ),
)


def pca(X: Array, covariance: Step = lambda X: X.T @ X / len(X)) -> tuple[Array, Array]:
    U, variances, _ = np.linalg.svd(covariance(X))
    return U, np.diag(variances)


PCA = mistakes(
    pca,
    slip(
        "covariance_not_averaged",
        "The directions are right, but S is m times too large. A covariance is an average.",
        covariance=lambda X: X.T @ X,
    ),
    slip(
        "covariance_divides_by_m_minus_1",
        "Your covariance divides by m-1, as the built-in cov does. Compare the exercise's formula.",
        covariance=lambda X: X.T @ X / (len(X) - 1),
    ),
    slip(
        "covariance_divides_by_n",
        "Your covariance is divided by the number of features. What does it average over?",
        covariance=lambda X: X.T @ X / X.shape[1],
    ),
    slip(
        "covariance_of_examples",
        "Your covariance has a row for each example. It should relate features to features.",
        covariance=lambda X: X @ X.T / len(X),
    ),
)


def _leading(U: Array, K: int) -> Array:
    return U[:, :K]


def project(X: Array, U: Array, K: int, directions: Step = _leading) -> Array:
    return np.asarray(X @ directions(U, int(K)))


def recover(Z: Array, U: Array, K: int, directions: Step = _leading) -> Array:
    return np.asarray(Z @ directions(U, int(K)).T)


_ROWS = slip(
    "rows_for_columns",
    "You take the directions from the rows of U. How are they stored in it?",
    directions=lambda U, K: U[:K].T,
)

PROJECT = mistakes(
    project,
    _ROWS,
    slip(
        "one_component_only",
        "You project on direction number K alone, not on all the directions up to it.",
        directions=lambda U, K: U[:, K - 1 : K],
    ),
    slip(
        "all_components_kept",
        "You project on every direction, so K has no effect and nothing is reduced.",
        directions=lambda U, K: U,
    ),
)
RECOVER = mistakes(recover, _ROWS)
