function idx = findClosestCentroids(X, centroids)
  % For each row of X, the number of the nearest centroid; the first, if several are as near.
  K = size(centroids, 1);
  distances = zeros(size(X, 1), K);
  for k = 1:K
    distances(:, k) = sum((X - centroids(k, :)) .^ 2, 2);
  end
  [~, idx] = min(distances, [], 2);
end

%!assert(findClosestCentroids([0 0; 5 5; 2 2], [4 4; 0 0]), [2; 1; 1])
