function [J, grad] = costFunction(theta, X, y)
  % Cost and gradient of logistic regression. y holds 0 and 1.
  m = length(y);
  h = sigmoid(X * theta);
  J = -sum(y .* log(h) + (1 - y) .* log(1 - h)) / m;
  grad = X' * (h - y) / m;
end

%!test
%! [J, grad] = costFunction([0; 0], [1 1; 1 3], [1; 0]);
%! assert(J, log(2), 1e-15);
%! assert(grad, [0; 0.5]);
