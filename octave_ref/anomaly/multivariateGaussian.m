function p = multivariateGaussian(X, mu, Sigma2)
  % The normal density at each row of X. Sigma2 is a covariance matrix or a vector of variances.
  if isvector(Sigma2)
    Sigma2 = diag(Sigma2);
  end
  centred = X - mu(:)';
  distance = sum((centred / Sigma2) .* centred, 2);
  p = exp(-distance / 2) / sqrt(det(2 * pi * Sigma2));
end

%!assert(multivariateGaussian([1 2; 1 4], [1; 2], [1 4]), [1; exp(-0.5)] / (4 * pi), 1e-15)
