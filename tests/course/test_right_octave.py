"""No kind of correct Octave answer loses a point."""

import pytest

from pyported.assignments.solutions import octave_solution
from pyported.check import Submission
from pyported.course import BUILT_IN
from tests.course.octave_answers import RIGHT, check_edited, submission

pytestmark = pytest.mark.parity

OWN_OPTIMISER = """fmincg(@(t) linearRegCostFunction(X, y, t, lambda), zeros(columns(X), 1), ...
  optimset('MaxIter', 200))"""

# An empty text to replace stands for the whole body.
VARIANTS = [
    ("ex1 computeCost", "X * theta", "theta(1) + theta(2) * X(:, 2)"),
    ("ex1 normalEqn", "", "theta = X \\ y;"),
    ("ex2 sigmoid", "", "g = (1 + tanh(z / 2)) / 2;"),
    (
        "ex2 costFunction",
        "log(h) - (1 - y) .* log(1 - h)",
        "log(h + 1e-5) - ~y .* log(1.00001 - h)",
    ),
    ("ex2 costFunction", "X' * (h - y)", "(h - y)' * X"),
    ("ex2 predict", "", "p = double(X * theta >= 0)';"),
    ("ex3 oneVsAll", "fmincg", "fminunc"),
    ("ex3 oneVsAll", "zeros(columns(X), 1)", "ones(columns(X), 1)"),
    ("ex3 oneVsAll", "50", "10"),
    ("ex3 predictOneVsAll", "sigmoid", ""),
    ("ex5 validationCurve", "trainLinearReg(X, y, lambda)", OWN_OPTIMISER),
    ("ex6 dataset3Params", "", "C = 1; sigma = 0.1;"),
    ("ex6 dataset3Params", "", "C = 0.3; sigma = 0.1;"),
    ("ex6 dataset3Params", "score < best", "score <= best"),
    ("ex6 dataset3Params", "[0.01 0.03 0.1 0.3 1 3 10 30]", "0.01 * 3 .^ (0:7)"),
    ("ex6 dataset3Params", "[0.01 0.03 0.1 0.3 1 3 10 30]", "logspace(-3, 3, 7)"),
    ("ex6 dataset3Params", "for c = values", "for c = [1 3 10]"),
    ("ex6 emailFeatures", "", "x = ismember(1:1899, word_indices);"),
    (
        "ex7 findClosestCentroids",
        "",
        RIGHT["ex7"]["findClosestCentroids"].replace(
            "min(sum(offsets .^ 2, 2));",
            "min(flipud(sumsq(offsets, 2))); idx(i) = rows(centroids) + 1 - idx(i);",
        ),
    ),
    ("ex7 pca", "", "[U, S] = eig(X' * X / rows(X)); U = -fliplr(U); S = rot90(S, 2);"),
    ("ex7 recoverData", "", "X_rec = Z * pinv(U(:, 1:K));"),
    ("ex8 estimateGaussian", "'", ""),
    ("ex8 selectThreshold", "F1 > bestF1", "F1 >= bestF1"),
    ("ex8 selectThreshold", "pval < epsilon", "pval <= epsilon"),
    ("ex8 selectThreshold", "linspace(min(pval), max(pval), 1001)", "pval'"),
]

EDGES = [
    ("ex1 featureNormalize", "mean(X)", "sum(X) / length(X)", "more features than examples"),
    ("ex2 predict", ">=", ">", "exactly 0.5"),
    ("ex4 nnCostFunction", "eye(num_labels)", "eye(max(y))", "last class"),
    ("ex5 linearRegCostFunction", "X' * e", "sum(X .* e)'", "a single example"),
    ("ex6 processEmail", "word_indices; find", "word_indices, find", "two unknown words"),
    ("ex7 computeCentroids", ", :), 1)", ", :))", "one member"),
    (
        "ex7 findClosestCentroids",
        "min(sum(offsets .^ 2, 2))",
        "min([sumsq(offsets, 2); 1e6])",
        "large",
    ),
    ("ex8 cofiCostFunc", "(X * Theta' - Y) .* R", "X * Theta' .* R - Y", "Y is not 0"),
]


def edge_notes(verdicts):
    return [note.message for each in verdicts for note in each.notes if note.kind == "edge_case"]


@pytest.mark.parametrize("exercise", BUILT_IN)
def test_a_plain_answer_earns_everything(checker, exercise):
    result = checker(exercise).check(submission(checker(exercise).assignment, RIGHT[exercise]))
    assert {verdict.status for verdict in result.parts} == {"pass"}
    assert not edge_notes(result.parts)


@pytest.mark.parametrize("exercise", BUILT_IN)
def test_the_octave_reference_agrees_with_the_expected_values(checker, exercise):
    files = octave_solution(checker(exercise).assignment).files
    result = checker(exercise).check(Submission(files))
    assert {verdict.status for verdict in result.parts} == {"pass"}
    assert not edge_notes(result.parts)


@pytest.mark.parametrize(("place", "old", "new"), VARIANTS)
def test_another_way_passes_without_remark(checker, place, old, new):
    verdicts = check_edited(checker, place, old, new)
    assert {verdict.status for verdict in verdicts} == {"pass"}
    assert not edge_notes(verdicts)


@pytest.mark.parametrize(("place", "old", "new", "edge"), EDGES)
def test_an_edge_case_is_noted_and_costs_nothing(checker, place, old, new, edge):
    verdicts = check_edited(checker, place, old, new)
    assert {verdict.status for verdict in verdicts} == {"pass"}
    assert edge in edge_notes(verdicts)[0]


@pytest.mark.parametrize(
    ("place", "body"),
    [
        ("ex1 gradientDescent", "J_history = computeCost(X, y, theta) * ones(num_iters, 1);"),
        ("ex1 featureNormalize", "X_norm = X; mu = zeros(1, columns(X)); sigma = mu;"),
        (
            "ex5 validationCurve",
            "lambda_vec = [0 0.001 0.003 0.01 0.03 0.1 0.3 1 3 10]';\n"
            "error_train = zeros(10, 1); error_val = error_train;",
        ),
        ("ex6 dataset3Params", "C = 1; sigma = 0.3;"),
    ],
)
def test_a_starter_that_returns_more_than_zeros_is_not_attempted(checker, place, body):
    assert [verdict.status for verdict in check_edited(checker, place, "", body)] == [
        "not_attempted"
    ]
