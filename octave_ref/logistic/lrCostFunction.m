function [J, grad] = lrCostFunction(theta, X, y, lambda)
  % The course's second name for costFunctionReg.
  [J, grad] = costFunctionReg(theta, X, y, lambda);
end

%!assert(lrCostFunction([1; -1], [1 1], true, 4), log(2) + 2, 1e-15)
