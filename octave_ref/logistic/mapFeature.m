function out = mapFeature(X1, X2, degree)
  % Every product of powers up to degree (default 6): 1, X1, X2, X1.^2, X1.*X2, X2.^2, ...
  if nargin < 3
    degree = 6;
  end
  out = ones(numel(X1), (degree + 1) * (degree + 2) / 2);
  for total = 1:degree
    columns = total * (total + 1) / 2 + (1:total + 1);
    out(:, columns) = X1(:) .^ (total:-1:0) .* X2(:) .^ (0:total);
  end
end

%!assert(mapFeature(2, 3, 2), [1 2 3 4 6 9])
%!assert(size(mapFeature([1; 2], [3; 4])), [2 28])
