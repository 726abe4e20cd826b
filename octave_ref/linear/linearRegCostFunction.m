function [J, grad] = linearRegCostFunction(X, y, theta, lambda)
  % Cost and gradient of regularized linear regression.
  % lambda is a scalar, or a penalty for each parameter; the first is never penalised.
  m = length(y);
  residual = X * theta - y;
  shrink = lambda(:) .* theta;
  shrink(1) = 0;
  J = (residual' * residual + shrink' * theta) / (2 * m);
  grad = (X' * residual + shrink) / m;
end

%!test
%! [J, grad] = linearRegCostFunction([1 1; 1 2], [2; 3], [1; 2], 3);
%! assert(J, 4.25);
%! assert(grad, [1.5; 5.5]);
