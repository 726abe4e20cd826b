function J = computeCostMulti(X, y, theta)
  % The course's second name for computeCost, which takes any number of features.
  J = computeCost(X, y, theta);
end

%!assert(computeCostMulti([1 2 3], 4, [1; 1; 1]), 2)
