function [mu, sigma2] = estimateGaussian(X)
  % The mean and variance (dividing by m) of each column of X, as columns.
  m = size(X, 1);
  mu = sum(X, 1)' / m;
  sigma2 = sum((X - mu') .^ 2, 1)' / m;
end

%!test
%! [mu, sigma2] = estimateGaussian([1 10; 2 30; 6 20]);
%! assert([mu, sigma2], [3 14 / 3; 20 200 / 3], 1e-13);
