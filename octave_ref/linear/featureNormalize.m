function [X_norm, mu, sigma] = featureNormalize(X)
  % Give each column mean 0 and standard deviation 1 (dividing by m - 1). mu and sigma are rows.
  m = size(X, 1);
  mu = sum(X, 1) / m;
  centred = X - mu;
  sigma = sqrt(sum(centred .^ 2, 1) / max(m - 1, 1));
  X_norm = centred ./ sigma;
end

%!test
%! [X_norm, mu, sigma] = featureNormalize([1 10; 2 30; 6 20]);
%! assert([mu; sigma], [3 20; sqrt(7) 10], 1e-15);
%! assert(X_norm(:, 2), [-1; 1; 0]);
