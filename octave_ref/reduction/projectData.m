function Z = projectData(X, U, K)
  % The coordinates of each row of X along the first K columns of U.
  Z = X * U(:, 1:K);
end

%!assert(projectData([1 2; 3 4], [0 1; 1 0], 1), [2; 4])
