function [theta, J_history] = gradientDescentReg(X, y, theta, alpha, num_iters, lambda)
  % Gradient descent for regularized linear regression. Raises an error if it diverges.
  cost = @(t) linearRegCostFunction(X, y, t, lambda);
  [theta, J_history] = descend(cost, theta, alpha, num_iters);
end

%!test
%! X = [1 1; 1 2; 1 4]; y = [1; 3; 4]; theta = [1; 2];
%! shrunk = theta .* [1; 1 - 0.1 * 2 / 3] - 0.1 / 3 * X' * (X * theta - y);
%! assert(gradientDescentReg(X, y, theta, 0.1, 1, 2), shrunk, 1e-15);
