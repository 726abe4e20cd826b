function [X, fX, i] = fmincg(f, X, options, varargin)
  % Minimise [cost, gradient] = f(X, ...) from X, in at most options.MaxIter iterations (100).
  % fX is the cost after each iteration and i is their number. Further arguments are passed to f.
  % A negative MaxIter stops the search once f has been called that often.
  %
  % This has the signature of the course's fmincg, but the method is limited-memory BFGS, which
  % reaches the minimum on problems where conjugate gradients run out of iterations.
  max_iter = 100;
  if nargin > 2 && isfield(options, 'MaxIter') && ~isempty(options.MaxIter)
    max_iter = options.MaxIter;
  end
  if ischar(f)
    f = str2func(f);
  end
  if ~isempty(varargin)
    f = @(x) f(x, varargin{:});
  end
  shape = size(X);
  if shape(2) ~= 1 || numel(shape) > 2
    f = @(x) f(reshape(x, shape));
  end

  x = X(:);
  n = numel(x);
  [cost, grad] = f(x);
  grad = grad(:);
  if ~isscalar(cost) || numel(grad) ~= n
    error('fmincg: the function must return one cost and a gradient of %d elements', n);
  end
  if ~isfinite(cost) || ~all(isfinite(grad))
    error('fmincg: the cost or its gradient is not finite at the starting point');
  end

  % Columns of S and Y are recent changes in x and in the gradient, scaled so that s' * y is 1.
  % T is inv(triu(S' * Y)), which turns the usual two loops into four products.
  memory = max(10, min(100, floor(2e4 / n)));
  S = zeros(n, 0);
  Y = S;
  T = [];
  gamma = 1 / (1 + norm(grad));
  noise = 1e-28 * abs(cost);
  fX = zeros(0, 1);
  i = 0;
  spent = 0;
  settled = 0;

  while spent < abs(max_iter) && settled < 2
    a = T * (S' * grad);
    direction = gamma * (Y * a - grad);
    direction = direction - S * (T' * (a + Y' * direction));
    slope = grad' * direction;
    if ~(slope < -noise)
      break;
    end

    [step, new_cost, new_grad, calls] = lineSearch(f, x, direction, cost, slope);
    if step == 0
      break;
    end
    s = step * direction;
    y = new_grad - grad;
    x = x + s;
    cost = new_cost;
    grad = new_grad;
    i = i + 1;
    spent = spent + 1 + (max_iter < 0) * (calls - 1);
    fX(i, 1) = cost;
    settled = (settled + 1) * (s' * s <= 1e-20 * (x' * x));

    curvature = s' * y;
    if curvature > 0
      gamma = curvature / (y' * y);
      root = sqrt(curvature);
      T = [T, T * (S' * y) / -root; 0 * a', 1];
      S = [S, s / root];
      Y = [Y, y / root];
      if size(S, 2) > memory
        T = T(2:end, 2:end);
        S = S(:, 2:end);
        Y = Y(:, 2:end);
      end
    end
  end
  X = reshape(x, shape);
end

function [step, cost, grad, calls] = lineSearch(f, x, direction, start_cost, start_slope)
  % A step after which the cost is no higher and the slope has mostly gone, or 0 if there is none.
  % Slopes guide the search: near a minimum they stay accurate when costs differ only by rounding.
  highest = start_cost + 1e-13 * abs(start_cost);
  low = 0;
  low_slope = start_slope;
  high = Inf;
  step = 1;
  for calls = 1:30
    [cost, grad] = f(x + step * direction);
    grad = grad(:);
    slope = grad' * direction;
    lower = cost <= highest && cost > -Inf;
    if lower && abs(slope) <= -0.5 * start_slope
      return;
    end

    flat = step - slope * (step - low) / (slope - low_slope);
    if lower && slope < 0
      low = step;
      low_slope = slope;
      best = {step, cost, grad};
    else
      high = step;
    end

    if high == Inf
      step = min(max(flat, 2 * step), 1000 * step);
    elseif flat > low + 1e-3 * (high - low) && flat < high - 0.1 * (high - low)
      step = flat;
    else
      step = low + (0.1 + 0.4 * (low > 0)) * (high - low);
    end
    if low == 0 && step * norm(direction) < 1e-14 * norm(x)
      break;
    end
  end

  step = 0;
  if low > 0 && best{2} < start_cost
    [step, cost, grad] = best{:};
  end
end

%!test
%! gap = @(x) x(2) - x(1) ^ 2;
%! rosenbrock = @(x) deal(100 * gap(x) ^ 2 + (1 - x(1)) ^ 2, ...
%!                        [2 * (x(1) - 1) - 400 * x(1) * gap(x); 200 * gap(x)]);
%! [x, fX, i] = fmincg(rosenbrock, [-1.2; 1]);
%! assert(x, [1; 1], 1e-8);
%! assert(size(fX), [i 1]);
%! [~, ~, i] = fmincg(rosenbrock, [-1.2; 1], optimset('MaxIter', 3));
%! assert(i, 3);
%! [~, ~, i] = fmincg(rosenbrock, [-1.2; 1], struct('MaxIter', -20));
%! assert(i > 3 && i < 20);
%!assert(fmincg(@(x, c) deal(sum((x - c) .^ 2), 2 * (x - c)), [0 0], [], [3 4]), [3 4], 1e-10)
%!assert(fmincg(@(x) deal(0, 0 * x), [1; 2]), [1; 2])
%!test
%! [~, ~, i] = fmincg(@(x) deal(1 + x ^ 2, -2 * x), 1e-3);  % a gradient with the wrong sign
%! assert(i, 0);
%!error <not finite> fmincg(@(x) deal(NaN, x), 1)
