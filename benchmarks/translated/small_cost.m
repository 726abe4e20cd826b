function theta = small_cost(n)
% A small vectorised function, called often
X = [ones(5, 1), (1:5)'];
y = [0; 0; 1; 0; 1];
theta = [0; 0];
for k = 1:n
  [J, grad] = cost(theta, X, y);
  theta = theta - 0.1 * grad / (1 + J);
end
end

function [J, grad] = cost(theta, X, y)
m = length(y);
h = 1 ./ (1 + exp(-X * theta));
J = -sum(y .* log(h) + (1 - y) .* log(1 - h)) / m;
grad = X' * (h - y) / m;
end
