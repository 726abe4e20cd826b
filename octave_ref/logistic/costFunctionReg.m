function [J, grad] = costFunctionReg(theta, X, y, lambda)
  % Cost and gradient of regularized logistic regression. y holds 0 and 1.
  % lambda is a scalar, or a penalty for each parameter; the first is never penalised.
  m = length(y);
  h = sigmoid(X * theta);
  shrink = lambda(:) .* theta;
  shrink(1) = 0;
  J = -sum(y .* log(h) + (1 - y) .* log(1 - h)) / m + shrink' * theta / (2 * m);
  grad = (X' * (h - y) + shrink) / m;
end

%!test
%! [J, grad] = costFunctionReg([0.5; -0.25], [1 1; 1 2; 1 4], [1; 0; 1], 2);
%! assert(J, 0.76855452820629866, 1e-15);
%! assert(grad, [-0.18676094343868552; -0.80922027464054003], 1e-15);
%!test
%! for n = 1:4
%!   [~, grad] = costFunctionReg(ones(n, 1), ones(5, n), ones(5, 1), 1);
%!   assert(size(grad), [n 1]);
%! end
