function x = gaussSeidel(A, b, sweeps)
  % Wrong on purpose: every element is updated from the last sweep's values.
  x = zeros(length(b), 1);
  for sweep = 1:sweeps
    x = (b - (A - diag(diag(A))) * x) ./ diag(A);
  end
end
