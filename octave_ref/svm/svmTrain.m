function model = svmTrain(X, Y, C, kernelFunction, tol, max_passes)
  % Train a support vector machine on labels Y of 0 and 1, by sequential minimal optimization.
  % It runs until no example breaks the optimality conditions by more than tol (default 1e-3).
  % Nothing is random, so max_passes is accepted for the course's scripts but has no effect.
  %
  % The model holds the support vectors X, their labels y (-1 or 1) and alphas, the offset b,
  % kernelFunction and, for the linear kernel, the weights w.
  if nargin < 5 || isempty(tol)
    tol = 1e-3;
  end
  y = 2 * (Y(:) == 1) - 1;
  K = kernelMatrix(kernelFunction, X, X);
  if ~all(isfinite(K(:))) || ~(C > 0) || ~(tol > 0)
    error('svmTrain: C and tol must be positive, and the kernel finite on X');
  end
  self = diag(K);

  % weights is alphas .* y, and gap is y minus the model's output without b.
  weights = zeros(size(y));
  lowest = min(0, C * y);
  highest = max(0, C * y);
  gap = y;
  for iter = 1:max(1e6, 100 * numel(y))
    % Move weight to the example that most wants it, from the one that gains most by giving it.
    wanting = gap;
    wanting(weights >= highest) = -Inf;
    giving = gap;
    giving(weights <= lowest) = Inf;
    [top, i] = max(wanting);
    bottom = min(giving);
    if top - bottom < tol
      break;
    end
    curvature = max(self(i) + self - 2 * K(:, i), 1e-12);
    [~, j] = max(max(top - giving, 0) .^ 2 ./ curvature);
    step = min([(top - gap(j)) / curvature(j), highest(i) - weights(i), weights(j) - lowest(j)]);
    weights(i) = min(weights(i) + step, highest(i));
    weights(j) = max(weights(j) - step, lowest(j));
    gap = gap - step * (K(:, i) - K(:, j));
  end
  if top - bottom >= tol
    error('svmTrain: no convergence in %d steps: lower C, or scale the features', iter);
  end

  on_margin = weights > lowest & weights < highest;
  if any(on_margin)
    b = mean(gap(on_margin));
  else
    bounds = [top, bottom];
    b = mean(bounds(isfinite(bounds)));
  end
  support = find(weights);
  model = struct('X', X(support, :), 'y', y(support, :), 'kernelFunction', kernelFunction, ...
                 'b', b, 'alphas', abs(weights(support, :)), 'w', X' * weights);
end

%!test
%! model = svmTrain([0; 1; 3; 5], [0; 0; 1; 1], 100, @linearKernel);
%! assert([model.w, model.b], [1 -2], 1e-12);
%! assert([model.X, model.y, model.alphas], [1 -1 0.5; 3 1 0.5], 1e-12);
