function [theta, J_history] = logisticDescentReg(X, y, theta, alpha, num_iters, lambda)
  % Gradient descent for regularized logistic regression. Raises an error if it diverges.
  cost = @(t) costFunctionReg(t, X, y, lambda);
  [theta, J_history] = descend(cost, theta, alpha, num_iters);
end

%!test
%! X = [1 1; 1 2; 1 4]; y = [1; 0; 1]; theta = [0.5; -0.25];
%! shrunk = theta .* [1; 1 - 0.1 * 2 / 3] - 0.1 / 3 * X' * (sigmoid(X * theta) - y);
%! assert(logisticDescentReg(X, y, theta, 0.1, 1, 2), shrunk, 1e-15);
