function theta = trainLinearReg(X, y, lambda)
  % Minimise linearRegCostFunction, starting from zero.
  cost = @(t) linearRegCostFunction(X, y, t, lambda);
  theta = fmincg(cost, zeros(size(X, 2), 1), struct('MaxIter', 200));
end

%!assert(trainLinearReg([1 1; 1 2; 1 4], [3; 5; 9], 0), [1; 2], 1e-10)
