function [error_train, error_val] = learningCurve(X, y, Xval, yval, lambda)
  % Errors, without the penalty, of the model trained on the first 1, 2, ..., m examples.
  m = size(X, 1);
  error_train = zeros(m, 1);
  error_val = zeros(m, 1);
  for i = 1:m
    theta = trainLinearReg(X(1:i, :), y(1:i), lambda);
    error_train(i) = linearRegCostFunction(X(1:i, :), y(1:i), theta, 0);
    error_val(i) = linearRegCostFunction(Xval, yval, theta, 0);
  end
end

%!test
%! [error_train, error_val] = learningCurve([1; 1], [2; 4], 1, 0, 1);
%! assert([error_train, error_val], [0 2; 0.5 4.5], 1e-10);
