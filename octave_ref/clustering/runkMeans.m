function [centroids, idx] = runkMeans(X, initial_centroids, max_iters, plot_progress)
  % max_iters rounds of k-means. idx is the assignment that the last centroids were computed from.
  % plot_progress is accepted for the course's scripts; nothing is drawn.
  centroids = initial_centroids;
  idx = zeros(size(X, 1), 1);
  for iter = 1:max_iters
    idx = findClosestCentroids(X, centroids);
    centroids = computeCentroids(X, idx, size(initial_centroids, 1));
  end
end

%!assert(runkMeans([0; 2; 10; 12], [0; 2], 5), [1; 11])
