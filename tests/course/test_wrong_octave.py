"""The catalogue is written in Python. These are its mistakes as students make them in Octave."""

import pytest

from tests.course.octave_answers import check_edited

pytestmark = pytest.mark.parity

ONE_AT_A_TIME = "for j = 1:numel(theta), theta(j) -= alpha / m * X(:, j)' * (X * theta - y); end"
LAST_RATING = """X; Theta_grad = Theta;
for i = 1:num_movies, for j = find(R(i, :))
  X_grad(i, :) = E(i, j) * Theta(j, :); Theta_grad(j, :) = E(i, j) * X(i, :);
end, end"""
LAST_EXAMPLE = "for i = 1:m, grad = (h(i) - y(i)) * X(i, :)'; end; grad = grad / m;"
LOG_TERMS = "sum(-y .* log(h) - (1 - y) .* log(1 - h)) / m"

# For each function: the mistake, the right text, and what takes its place.
MISTAKES = {
    "ex1 computeCost": [
        ("cost_times_m", "1 / (2 * m)", "1 / 2 * m"),
        ("errors_not_squared", " .^ 2", ""),
        ("errors_squared_after_sum", "sum((X * theta - y) .^ 2)", "sum(X * theta - y) ^ 2"),
        ("row_minus_column", "(X * theta - y) .^ 2", "sum((theta' * X' - y) .^ 2)"),
        ("cost_not_summed", "sum", ""),
        ("first_example_skipped", "(X * theta - y)", "(X * theta - y)(2:end)"),
    ],
    "ex1 gradientDescent": [
        ("not_simultaneous", "theta = theta - step;", ONE_AT_A_TIME),
        (
            "replaced_by_step",
            "theta = theta - step",
            "theta = [theta(1) - step(1); theta(2) = step(2)]",
        ),
        ("row_minus_column", "(X * theta - y);", "sum(theta' * X' - y, 2);"),
        ("gradient_last_example_only", "X' * (X * theta - y)", "X(m, :)' * (X * theta - y)(m)"),
        ("ascent", "theta - step", "theta + step"),
        ("gradient_summed", "theta - step", "theta - sum(step)"),
        ("step_not_averaged", "alpha / m", "alpha"),
        ("history_last_only", "J_history(iter)", "J_history(end)"),
    ],
    "ex1 gradientDescentMulti": [
        ("three_parameters", "theta = theta - step", "theta(1:3) -= step(1:3)"),
        ("two_parameters", "theta = theta - step", "theta(1:2) -= step(1:2)"),
    ],
    "ex1 featureNormalize": [
        ("range_for_std", "std(X)", "max(X) - min(X)"),
        ("std_divides_by_m", "std(X)", "std(X, 1)"),
        ("not_centred", "(X - mu)", "X"),
        ("only_mean_scaled", "(X - mu)", "X - mu"),
        ("mu_is_centred_matrix", "(X - mu)", "(mu = X - mu)"),
    ],
    "ex1 normalEqn": [("inverse_of_each_element", "inv(X' * X)", "(X' * X) .^ -1")],
    "ex2 sigmoid": [
        ("matrix_division", "./", "/"),
        ("matrix_power", "exp(-z)", "e ^ -z"),
        ("exponent_sign", "-z", "z"),
        ("denominator_brackets", "(1 + exp(-z))", "1 + exp(-z)"),
        ("flattened", "-z", "-z(:)"),
        ("vectors_only", "", "g = 0 * z; for i = 1:length(z), g(i) = 1 / (1 + exp(-z(i))); end"),
    ],
    "ex2 costFunction": [
        ("one_log_term_averaged", LOG_TERMS, "1 / m * -y' * log(h) - (1 - y)' * log(1 - h)"),
        ("one_log_term_averaged", LOG_TERMS, "-1 / m * y' * log(h) + (1 - y)' * log(1 - h)"),
        ("one_log_term_averaged", LOG_TERMS, "-y' * log(h) - (1 - y)' * log(1 - h) / m"),
        ("gradient_last_example_only", "grad = X' * (h - y) / m;", LAST_EXAMPLE),
        ("sigmoid_missing", "sigmoid", ""),
        ("sigmoid_before_product", "sigmoid(X * theta)", "sigmoid(X) * theta"),
        ("zero_label_term_negated", "- (1 - y)", "+ (1 - y)"),
        ("theta_unused", "sigmoid(X * theta)", "sigmoid(X)"),
        ("row_minus_column", "log(h) - (1 - y) .* log(1 - h)", "log(h') - ~y .* log(1 - h')"),
        ("log_base_10", "log(", "log10("),
        ("gradient_summed", "X' * (h - y)", "sum(X' * (h - y))"),
        ("errors_reversed", "(h - y)", "(y - h)"),
        ("three_parameters", "X' * (h - y)", "X(:, 1:3)' * (h - y)"),
    ],
    "ex2 predict": [
        ("raw_score_threshold", "sigmoid", ""),
        ("theta_unused", " * theta", ""),
        ("probabilities_returned", " >= 0.5", ""),
    ],
    "ex2 costFunctionReg": [
        ("bias_penalised_in_cost", "sum(theta(2:end)", "sum(theta"),
        ("bias_penalised_in_gradient", "= data(1)", "= data(1) + lambda / m * theta(1)"),
        ("penalty_times_m", "(2 * m)", "2 * m"),
        (
            "bias_penalised_in_cost+penalty_times_m",
            "(2 * m) * sum(theta(2:end)",
            "2 * m * sum(theta",
        ),
        ("cost_penalty_missing", "J = J +", "penalty ="),
        ("gradient_penalty_missing", " + lambda / m * theta(2:end)", ""),
        ("penalty_not_squared", " .^ 2", ""),
        ("penalty_norm_not_squared", "sum(theta(2:end) .^ 2)", "norm(theta(2:end))"),
        ("gradient_penalty_halved", "lambda / m", "lambda / (2 * m)"),
        ("grad_not_allocated", "grad = zeros(size(theta));", ""),
        ("penalty_too_short", "grad(2:end) = data(2:end)", "grad = data"),
    ],
    "ex3 lrCostFunction": [
        ("bias_penalised_in_cost+bias_penalised_in_gradient", "2:end", "1:end"),
        ("cost_penalty_missing+gradient_penalty_missing", "lambda", "0"),
    ],
    "ex3 oneVsAll": [
        ("classes_from_zero", "y == c", "y == c - 1"),
        ("last_class_skipped", "1:num_labels", "1:num_labels - 1"),
        ("lambda_fixed", "lambda)", "0.1)"),
    ],
    "ex3 predictOneVsAll": [
        ("probability_for_label", "[best, p]", "p"),
        ("maximum_over_examples", ", [], 2", ""),
        ("bias_last", "[ones(rows(X), 1) X]", "[X ones(rows(X), 1)]"),
    ],
    "ex3 predict": [
        ("hidden_sigmoid_missing", "one, sigmoid", "one, "),
        (
            "bias_through_sigmoid",
            "[one, sigmoid([one, X] * Theta1')]",
            "sigmoid([one, [one, X] * Theta1'])",
        ),
        ("bias_ignored", "ones", "zeros"),
    ],
    "ex4 sigmoidGradient": [
        ("z_taken_for_activation", "sigmoid", ""),
        ("matrix_product", ".*", "*"),
    ],
    "ex4 nnCostFunction": [
        ("labels_not_recoded", "eye(num_labels)(y, :)", "y"),
        ("ten_classes", "eye(num_labels)(y, :)", "eye(10)(y, :)"),
        ("ten_classes", "eye(num_labels)(y, :)", "eye(10)(y, 1:num_labels)"),
        ("bias_penalised_in_cost", "sumsq(W", "sumsq(T"),
        ("bias_row_exempt_in_cost bias_row_exempt_in_gradient", "(:, 1) = 0", "(1, :) = 0"),
        ("first_layer_penalised_only", " + sumsq(W2(:))", ""),
        ("slope_of_activation", "sigmoidGradient(z2)", "sigmoidGradient(a2(:, 2:end))"),
        ("last_column_dropped", "T2(:, 2:end)", "T2(:, 1:end - 1)"),
        ("gradient_not_averaged", "G2(:)] / m", "G2(:)]"),
        ("gradient_penalty_missing", "lambda / m", "0"),
    ],
    "ex5 linearRegCostFunction": [
        ("bias_penalised_in_cost bias_penalised_in_gradient", "[0; theta(2:end)]", "theta"),
    ],
    "ex5 learningCurve": [
        ("trained_on_all_rows", "Reg(X(1:i, :), y(1:i)", "Reg(X, y"),
        ("trained_without_lambda", "lambda", "0"),
        ("errors_include_penalty", "theta, 0", "theta, lambda"),
        ("validated_on_first_rows", "Xval, yval", "Xval(1:i, :), yval(1:i)"),
        ("validated_on_leftover_rows", "Xval, yval", "X(i + 1:end, :), y(i + 1:end)"),
        (
            "validation_divided_by_training_size",
            "yval, theta, 0)",
            "yval, theta, 0) * rows(Xval) / rows(X)",
        ),
    ],
    "ex5 polyFeatures": [("powers_from_zero", "1:p", "0:p - 1")],
    "ex5 validationCurve": [
        ("errors_include_penalty", "theta, 0", "theta, lambda"),
        ("training_set_grows", "(X, y,", "(X(1:i, :), y(1:i),"),
    ],
    "ex6 gaussianKernel": [
        ("times_sigma_squared", "(2 * sigma ^ 2)", "2 * sigma ^ 2"),
        ("distance_not_squared", "sum((x1 - x2) .^ 2)", "norm(x1 - x2)"),
    ],
    "ex6 dataset3Params": [
        ("judged_on_training_set", "Xval) ~= yval", "X) ~= y"),
        ("worst_pair", "~=", "=="),
        ("last_pair", "best = score; ", ""),
        ("pair_swapped", "C = c; sigma = s;", "C = s; sigma = c;"),
        ("grid_stops_at_one", " 3 10 30]", "]"),
    ],
    "ex6 processEmail": [
        ("prefix_matches", "strcmp(str, vocabList)", "strncmp(str, vocabList, length(str))"),
        (
            "last_word_only",
            "[word_indices; find(strcmp(str, vocabList))]",
            "[word_indices; find(strcmp(str, vocabList))](max(end, 1):end)",
        ),
        ("last_entry_skipped", "getVocabList()", "getVocabList()(1:end - 1)"),
    ],
    "ex6 emailFeatures": [("counts_for_presence", "x(i) = 1", "x(i) += 1")],
    "ex7 findClosestCentroids": [
        ("city_block_distance", "offsets .^ 2", "abs(offsets)"),
        ("two_features", "offsets .^ 2", "offsets(:, 1:2) .^ 2"),
        ("distance_for_index", "[least, idx(i)]", "idx(i)"),
    ],
    "ex7 computeCentroids": [
        ("sum_for_mean", "mean", "sum"),
        ("divided_by_all_points", "X(idx == k, :)", "X .* (idx == k)"),
        ("first_feature_only", "X(idx == k, :)", "X(idx == k)"),
    ],
    "ex7 pca": [
        ("covariance_divides_by_m_minus_1", "X' * X / rows(X)", "cov(X)"),
        ("covariance_of_examples", "X' * X", "X * X'"),
    ],
    "ex7 projectData": [("one_component_only", "1:K", "K")],
    "ex7 recoverData": [("rows_for_columns", "U(:, 1:K)'", "U(1:K, :)")],
    "ex8 estimateGaussian": [("variance_divides_by_m_minus_1", "var(X, 1)", "var(X)")],
    "ex8 selectThreshold": [
        ("likely_examples_flagged", "pval < epsilon", "pval > epsilon"),
        ("f1_halved", "2 * prec", "prec"),
        ("f1_brackets", "(prec + rec)", "prec + rec"),
        ("true_negatives_for_false", "~flagged & yval", "~flagged & ~yval"),
    ],
    "ex8 cofiCostFunc": [
        ("gradient_last_rating_only", "E * Theta; Theta_grad = E' * X", LAST_RATING),
        ("unrated_in_cost unrated_in_gradient", " .* R", ""),
        ("cost_penalty_missing gradient_penalty_missing", "lambda", "0"),
        ("cost_not_summed", "sumsq(E(:))", "sumsq(E)"),
        ("movies_penalised_only", "sumsq(params)", "sumsq(X(:))"),
    ],
}


@pytest.mark.parametrize(
    ("place", "names", "old", "new"),
    [(place, *mistake) for place, mistakes in MISTAKES.items() for mistake in mistakes],
)
def test_the_mistake_is_named_and_no_other(checker, place, names, old, new):
    verdicts = check_edited(checker, place, old, new)
    assert {verdict.mistake.id for verdict in verdicts if verdict.mistake} == set(names.split())


@pytest.mark.parametrize(
    ("place", "old", "new"),
    [
        ("ex3 oneVsAll", "lambda)", "lambda / 2)"),
        ("ex3 oneVsAll", "50", "1"),
        ("ex6 dataset3Params", "", "C = 10; sigma = 0.1;"),
        ("ex6 dataset3Params", "b, s)", "b, 0.3)"),
        ("ex6 dataset3Params", "", "C = X(1, 1); sigma = X(1, 2);"),
        ("ex6 dataset3Params", "for c = values", "for c = 1"),
        ("ex6 dataset3Params", "for c = values", "for c = 10"),
        ("ex6 dataset3Params", "for s = values", "for s = c"),
        ("ex7 pca", "", "[U, S] = eig(X' * X / rows(X));"),
        ("ex7 pca", "rows(X));", "rows(X)); U = abs(U);"),
        ("ex8 selectThreshold", "bestEpsilon = epsilon", "bestEpsilon = max(pval)"),
    ],
)
def test_a_rule_that_allows_several_answers_refuses_a_near_miss(checker, place, old, new):
    assert [verdict.status for verdict in check_edited(checker, place, old, new)] == ["fail"]
