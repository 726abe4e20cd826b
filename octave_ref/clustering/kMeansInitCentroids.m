function centroids = kMeansInitCentroids(X, K)
  % K different rows of X, chosen at random.
  centroids = X(randperm(size(X, 1), K), :);
end

%!assert(sortrows(kMeansInitCentroids([1 2; 3 4; 5 6], 3)), [1 2; 3 4; 5 6])
