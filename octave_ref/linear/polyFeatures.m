function X_poly = polyFeatures(X, p)
  % The powers 1..p of the vector X, a column for each.
  X_poly = X(:) .^ (1:p);
end

%!assert(polyFeatures([2; -3], 3), [2 4 8; -3 9 -27])
