function theta = normalEqn(X, y)
  % Least squares. This equals pinv(X' * X) * X' * y without squaring the condition number.
  theta = pinv(X) * y;
end

%!assert(normalEqn([1 1; 1 2; 1 4], [3; 5; 9]), [1; 2], 1e-14)
