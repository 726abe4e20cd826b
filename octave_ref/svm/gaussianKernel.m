function sim = gaussianKernel(x1, x2, sigma)
  % The similarity of two vectors of either orientation: 1 if equal, falling over a width sigma.
  sim = exp(-sum((x1(:) - x2(:)) .^ 2) / (2 * sigma ^ 2));
end

%!assert(gaussianKernel([1 2 1], [0; 4; -1], 2), exp(-9 / 8), 1e-15)
