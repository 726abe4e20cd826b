function J = computeCost(X, y, theta)
  % Half the mean squared error of the linear model X * theta.
  m = length(y);
  J = sum((X * theta - y) .^ 2) / (2 * m);
end

%!assert(computeCost([1 1; 1 2; 1 4], [1; 3; 4], [0; 1]), 1 / 6, 1e-15)
