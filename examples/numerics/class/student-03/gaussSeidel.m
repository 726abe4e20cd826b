function x = gaussSeidel(A, b, sweeps)
  x = zeros(size(b));
  for k = 1:sweeps
    x = x + (b - A * x) ./ diag(A);
  end
end
