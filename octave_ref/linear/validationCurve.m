function [lambda_vec, error_train, error_val] = validationCurve(X, y, Xval, yval)
  % Errors, without the penalty, of the model trained with each of ten values of lambda.
  lambda_vec = [0; 0.001; 0.003; 0.01; 0.03; 0.1; 0.3; 1; 3; 10];
  error_train = zeros(length(lambda_vec), 1);
  error_val = zeros(length(lambda_vec), 1);
  for i = 1:length(lambda_vec)
    theta = trainLinearReg(X, y, lambda_vec(i));
    error_train(i) = linearRegCostFunction(X, y, theta, 0);
    error_val(i) = linearRegCostFunction(Xval, yval, theta, 0);
  end
end

%!test
%! [lambda_vec, error_train] = validationCurve([1 -1; 1 1], [-1; 1], [1 0], 0);
%! assert(error_train, (lambda_vec ./ (2 + lambda_vec)) .^ 2 / 2, 1e-10);
