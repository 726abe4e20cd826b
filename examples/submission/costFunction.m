function [J, grad] = costFunction(theta, X, y)
  % Cost and gradient of logistic regression.
  m = length(y);
  h = sigmoid(X * theta);
  J = -(y' * log(h) + (1 - y)' * log(1 - h)) / m;
  grad = X' * (h - y) / m;
end
