function x = gaussSeidel(A, b, sweeps)
  % The estimate of A \ b after that many Gauss-Seidel sweeps, starting from zeros.
  n = length(b);
  x = zeros(n, 1);
  for sweep = 1:sweeps
    for i = 1:n
      x(i) = x(i) + (b(i) - A(i, :) * x) / A(i, i);
    end
  end
end
