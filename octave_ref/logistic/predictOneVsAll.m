function p = predictOneVsAll(all_theta, X)
  % The label, from 1, of the most confident classifier. X has no column of ones.
  m = size(X, 1);
  [~, p] = max([ones(m, 1), X] * all_theta', [], 2);
end

%!assert(predictOneVsAll([0 -1; 1 0; 0 1], [-5; 0; 5]), [1; 2; 3])
