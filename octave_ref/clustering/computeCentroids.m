function centroids = computeCentroids(X, idx, K)
  % Row k is the mean of the rows of X whose idx is k, or NaN if there are none.
  centroids = zeros(K, size(X, 2));
  for k = 1:K
    members = X(idx == k, :);
    centroids(k, :) = sum(members, 1) / size(members, 1);
  end
end

%!assert(computeCentroids([1 2; 5 6; 3 4], [1; 3; 1], 3), [2 3; NaN NaN; 5 6])
