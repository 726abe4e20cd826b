function [U, S] = pca(X)
  % Principal directions (columns of U, each up to sign) and variances (diagonal of S).
  % X is already centred. The covariance divides by m.
  m = size(X, 1);
  [U, S] = svd(X' * X / m);
end

%!test
%! [U, S] = pca([1 0; -1 0; 0 2; 0 -2]);
%! assert(abs(U), [0 1; 1 0], 1e-15);
%! assert(full(S), [2 0; 0 0.5], 1e-15);
