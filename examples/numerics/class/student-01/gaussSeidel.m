function x = gaussSeidel(A, b, sweeps)
  x = zeros(size(b));
  for k = 1:sweeps
    x = tril(A) \ (b - triu(A, 1) * x);
  end
end
