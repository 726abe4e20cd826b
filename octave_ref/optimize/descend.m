function [theta, J_history] = descend(f, theta, alpha, num_iters)
  % Gradient descent on [J, grad] = f(theta). J_history is the cost after each step.
  % Raises an error if the cost overflows or has not settled by the last two steps.
  costs = zeros(num_iters + 1, 1);
  [costs(1), grad] = f(theta);
  % The second term is for a start so near a perfect fit that its cost is all rounding.
  rounding = 1e-9 * abs(costs(1)) + 1e-20 * sum(theta(:) .^ 2);
  for iter = 1:num_iters
    theta = theta - alpha * grad;
    [costs(iter + 1), grad] = f(theta);
  end

  rise = costs - cummin(costs);
  if ~all(isfinite(costs)) || any(rise(max(end - 1, 1):end) > rounding)
    error('pyported:diverged', ...
          'gradient descent diverges with alpha = %g: lower alpha, or scale the features', alpha);
  end
  J_history = costs(2:end, 1);
end

%!assert(descend(@(t) deal(t ^ 2, 2 * t), 8, 0.25, 3), 1)
%!error <lower alpha> descend(@(t) deal(t ^ 2, 2 * t), 8, 1.5, 3)
