function all_theta = oneVsAll(X, y, num_labels, lambda)
  % Row k is the logistic classifier of label k against the rest. X has no column of ones.
  [m, n] = size(X);
  X = [ones(m, 1), X];
  all_theta = zeros(num_labels, n + 1);
  options = struct('MaxIter', 400);
  for k = 1:num_labels
    is_k = double(y == k);
    theta = fmincg(@(t) lrCostFunction(t, X, is_k, lambda), zeros(n + 1, 1), options);
    all_theta(k, :) = theta';
  end
end

%!test
%! all_theta = oneVsAll([1; 2; 4], [1; 2; 1], 2, 2);
%! assert(all_theta, [1; -1] * [0.43925495 0.11018304], 1e-6);
