function [theta, J_history] = gradientDescent(X, y, theta, alpha, num_iters)
  % Batch gradient descent for linear regression. J_history is the cost after each step.
  m = length(y);
  J_history = zeros(num_iters, 1);
  for iter = 1:num_iters
    theta = theta - alpha / m * (X' * (X * theta - y));
    J_history(iter) = computeCost(X, y, theta);
  end
end

%!assert(gradientDescent([1 1; 1 2; 1 4], [1; 3; 4], [0; 0], 0.1, 1), [8; 23] / 30, 1e-15)
