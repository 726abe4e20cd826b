"""Right answers in plain Octave, as function bodies. Tests edit them to make wrong ones."""

from pyported.check import Submission

_DESCENT = """
m = length(y); J_history = zeros(num_iters, 1);
for iter = 1:num_iters
  step = alpha / m * X' * (X * theta - y);
  theta = theta - step;
  J_history(iter) = sum((X * theta - y) .^ 2) / (2 * m);
end"""

_LOGISTIC = """
m = length(y); h = sigmoid(X * theta); grad = zeros(size(theta));
J = sum(-y .* log(h) - (1 - y) .* log(1 - h)) / m;
J = J + lambda / (2 * m) * sum(theta(2:end) .^ 2);
data = X' * (h - y) / m;
grad(1) = data(1);
grad(2:end) = data(2:end) + lambda / m * theta(2:end);"""

RIGHT = {
    "ex1": {
        "warmUpExercise": "A = eye(5);",
        "computeCost": "m = length(y); J = 1 / (2 * m) * sum((X * theta - y) .^ 2);",
        "gradientDescent": _DESCENT,
        "featureNormalize": "mu = mean(X); sigma = std(X); X_norm = (X - mu) ./ sigma;",
        "computeCostMulti": "e = X * theta - y; J = e' * e / 2 / length(y);",
        "gradientDescentMulti": _DESCENT,
        "normalEqn": "theta = inv(X' * X) * X' * y;",
    },
    "ex2": {
        "sigmoid": "g = 1 ./ (1 + exp(-z));",
        "costFunction": """
m = length(y); h = sigmoid(X * theta);
J = sum(-y .* log(h) - (1 - y) .* log(1 - h)) / m;
grad = X' * (h - y) / m;""",
        "predict": "p = sigmoid(X * theta) >= 0.5;",
        "costFunctionReg": _LOGISTIC,
    },
    "ex3": {
        "lrCostFunction": _LOGISTIC,
        "oneVsAll": """
X = [ones(rows(X), 1) X]; all_theta = zeros(num_labels, columns(X));
options = optimset('GradObj', 'on', 'MaxIter', 50);
for c = 1:num_labels
  f = @(t) lrCostFunction(t, X, y == c, lambda);
  all_theta(c, :) = fmincg(f, zeros(columns(X), 1), options);
end""",
        "predictOneVsAll": """
[best, p] = max(sigmoid([ones(rows(X), 1) X] * all_theta'), [], 2);""",
        "predict": """
one = ones(rows(X), 1);
a2 = [one, sigmoid([one, X] * Theta1')];
[best, p] = max(sigmoid(a2 * Theta2'), [], 2);""",
    },
    "ex4": {
        "sigmoidGradient": "g = sigmoid(z) .* (1 - sigmoid(z));",
        "nnCostFunction": """
split = hidden_layer_size * (input_layer_size + 1); m = rows(X);
T1 = reshape(nn_params(1:split), hidden_layer_size, []);
T2 = reshape(nn_params(split + 1:end), num_labels, []);
Y = eye(num_labels)(y, :);
a1 = [ones(m, 1) X]; z2 = a1 * T1'; a2 = [ones(m, 1) sigmoid(z2)]; h = sigmoid(a2 * T2');
W1 = T1; W2 = T2; W1(:, 1) = 0; W2(:, 1) = 0;
J = sum(sum(-Y .* log(h) - (1 - Y) .* log(1 - h))) / m;
J = J + lambda / (2 * m) * (sumsq(W1(:)) + sumsq(W2(:)));
d3 = h - Y; d2 = d3 * T2(:, 2:end) .* sigmoidGradient(z2);
G1 = d2' * a1; G2 = d3' * a2;
grad = [G1(:); G2(:)] / m + lambda / m * [W1(:); W2(:)];""",
    },
    "ex5": {
        "linearRegCostFunction": """
m = length(y); e = X * theta - y; rest = [0; theta(2:end)];
J = e' * e / (2 * m) + lambda / (2 * m) * sum(rest .^ 2);
grad = X' * e / m + lambda / m * rest;""",
        "learningCurve": """
for i = 1:rows(X)
  theta = trainLinearReg(X(1:i, :), y(1:i), lambda);
  error_train(i) = linearRegCostFunction(X(1:i, :), y(1:i), theta, 0);
  error_val(i) = linearRegCostFunction(Xval, yval, theta, 0);
end""",
        "polyFeatures": "X_poly = X .^ (1:p);",
        "validationCurve": """
lambda_vec = [0 0.001 0.003 0.01 0.03 0.1 0.3 1 3 10]';
for i = 1:10
  lambda = lambda_vec(i);
  theta = trainLinearReg(X, y, lambda);
  error_train(i) = linearRegCostFunction(X, y, theta, 0);
  error_val(i) = linearRegCostFunction(Xval, yval, theta, 0);
end""",
    },
    "ex6": {
        "gaussianKernel": "sim = exp(-sum((x1 - x2) .^ 2) / (2 * sigma ^ 2));",
        "dataset3Params": """
values = [0.01 0.03 0.1 0.3 1 3 10 30]; best = Inf;
for c = values
  for s = values
    model = svmTrain(X, y, c, @(a, b) gaussianKernel(a, b, s));
    score = mean(svmPredict(model, Xval) ~= yval);
    if score < best, best = score; C = c; sigma = s; end
  end
end""",
        "processEmail": """
vocabList = getVocabList(); word_indices = [];
text = regexprep(lower(email_contents), {'<[^<>]+>', '[0-9]+'}, {' ', 'number'});
for word = regexp(text, '[a-z]+', 'match')
  str = porterStemmer(word{1});
  word_indices = [word_indices; find(strcmp(str, vocabList))];
end""",
        "emailFeatures": "x = zeros(1899, 1); for i = word_indices', x(i) = 1; end",
    },
    "ex7": {
        "findClosestCentroids": """
for i = 1:rows(X)
  offsets = centroids - X(i, :);
  [least, idx(i)] = min(sum(offsets .^ 2, 2));
end""",
        "computeCentroids": """
centroids = zeros(K, columns(X));
for k = 1:K, centroids(k, :) = mean(X(idx == k, :), 1); end""",
        "pca": "[U, S] = svd(X' * X / rows(X));",
        "projectData": "Z = X * U(:, 1:K);",
        "recoverData": "X_rec = Z * U(:, 1:K)';",
    },
    "ex8": {
        "estimateGaussian": "mu = mean(X)'; sigma2 = var(X, 1)';",
        "selectThreshold": """
bestF1 = 0; bestEpsilon = 0;
for epsilon = linspace(min(pval), max(pval), 1001)
  flagged = pval < epsilon;
  tp = sum(flagged & yval); fp = sum(flagged & ~yval); fn = sum(~flagged & yval);
  prec = tp / (tp + fp); rec = tp / (tp + fn);
  F1 = 2 * prec * rec / (prec + rec);
  if F1 > bestF1, bestF1 = F1; bestEpsilon = epsilon; end
end""",
        "cofiCostFunc": """
X = reshape(params(1:num_movies * num_features), num_movies, []);
Theta = reshape(params(num_movies * num_features + 1:end), num_users, []);
E = (X * Theta' - Y) .* R;
J = sumsq(E(:)) / 2 + lambda / 2 * sumsq(params);
X_grad = E * Theta; Theta_grad = E' * X;
grad = [X_grad(:); Theta_grad(:)] + lambda * params;""",
    },
}


def submission(assignment, bodies):
    return Submission(
        {
            f"{each.name}.m": f"function {each.signature}\n{bodies[each.name]}\nend\n".encode()
            for each in assignment.functions
            if each.name in bodies
        }
    )


def check_edited(checker, place, old, new):
    """The verdicts on one function, such as "ex2 sigmoid", with ``old`` replaced in its body."""
    exercise, name = place.split()
    assignment, right = checker(exercise).assignment, RIGHT[exercise]
    assert old in right[name]
    (function,) = (each for each in assignment.functions if each.name == name)
    bodies = {used: right[used] for used in function.uses}
    bodies[name] = right[name].replace(old, new) if old else new
    result = checker(exercise).check(submission(assignment, bodies))
    return [verdict for verdict in result.parts if verdict.function == name]
