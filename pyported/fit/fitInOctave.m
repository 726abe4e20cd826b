function [theta, J, accuracy] = fitInOctave(features, y, request)
  % Octave's side of `pyported fit --cross-check`. Of Python's results it gets only the learning
  % rate and the number of steps that gradient descent took.
  X = polynomial(features, request.degree);
  lambda = request.lambda * ones(columns(X), 1);
  if request.normalize
    lambda = lambda .* var(X)';
  end
  lambda(1) = 0;
  cost = @linearCost;
  if strcmp(request.model, 'logistic')
    cost = @logisticCost;
  end

  switch request.solver
    case 'normal'
      theta = normalEqnReg(X, y, lambda);
    case 'gd'
      theta = byDescent(cost, X, y, lambda, request.alpha, request.steps);
    case 'fminunc'
      theta = byFminunc(cost, X, y, lambda);
  end
  J = cost(theta, X, y, lambda);
  accuracy = mean(predict(theta, X) == y);
end

function X = polynomial(features, degree)
  if columns(features) == 2
    X = mapFeature(features(:, 1), features(:, 2), degree);
    return
  end
  % The terms of one degree more: each feature times the terms made of it and later features.
  X = ones(rows(features), 1);
  terms = X;
  firstFactor = columns(features);
  for total = 1:degree
    [term, firstFactor] = find(firstFactor(:) >= (1:columns(features)));
    terms = terms(:, term) .* features(:, firstFactor);
    X = [X, terms];
  end
end

function [J, grad] = linearCost(theta, X, y, lambda)
  [J, grad] = linearRegCostFunction(X, y, theta, lambda);
end

function [J, grad] = logisticCost(theta, X, y, lambda)
  [J, grad] = costFunctionReg(theta, X, y, lambda);
  if ~isfinite(J)
    % The plain formula takes log(0) once the model is sure of an example.
    wrongness = (1 - 2 * y) .* (X * theta);
    loss = max(wrongness, 0) + log1p(exp(-abs(wrongness)));
    J = (sum(loss) + lambda' * theta .^ 2 / 2) / rows(X);
  end
end

function theta = byDescent(cost, X, y, lambda, alpha, steps)
  means = [0, mean(X(:, 2:end), 1)];
  spreads = sqrt(mean((X - means) .^ 2, 1) + lambda' / rows(X));
  spreads(spreads <= 1e-12 * abs(means)) = Inf;
  scaled = (X - means) ./ spreads;
  penalties = lambda ./ spreads' .^ 2;
  theta = descend(@(t) cost(t, scaled, y, penalties), zeros(columns(X), 1), alpha, steps);
  theta = theta ./ spreads';
  theta(1) = theta(1) - means * theta;
end

function theta = byFminunc(cost, X, y, lambda)
  % As in Python, search along independent directions. With the course's tolerances Octave would
  % stop about 1e-6 above the minimum, so it runs until rounding ends it.
  A = [X; diag(sqrt(lambda))];
  lengths = sqrt(sumsq(A, 1));
  lengths(lengths == 0) = 1;
  [~, R] = qr(A ./ lengths, 0);
  [~, S, V] = svd(R);
  kept = diag(S) > 1e-12 * S(1);
  unit = max(abs(y)) + all(y == 0);
  basis = unit * sqrt(rows(X)) * V(:, kept) ./ diag(S)(kept)' ./ lengths';
  options = optimset('GradObj', 'on', 'MaxIter', 5000, 'MaxFunEvals', Inf, ...
                     'TolFun', 1e-16, 'TolX', 1e-16);
  along = @(z) costAlong(basis, z, @(t) cost(t, X, y, lambda), unit);
  theta = basis * fminunc(along, zeros(columns(basis), 1), options);
end

function [J, grad] = costAlong(basis, z, cost, unit)
  [J, grad] = cost(basis * z);
  J = J / unit ^ 2;
  grad = basis' * grad / unit ^ 2;
end
