function X = dft(x)
  n = numel(x);
  for k = 1:n
    X(k) = sum(x .* exp(-2i * pi * (k - 1) * (0:n - 1) / n));
  end
end
