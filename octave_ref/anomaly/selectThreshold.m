function [bestEpsilon, bestF1] = selectThreshold(yval, pval)
  % The first epsilon, in 1000 steps from min(pval) to max(pval), for which pval < epsilon
  % finds the anomalies (yval is 1) with the best F1 score. Both are 0 if none is ever found.
  anomalous = yval(:) == 1;
  step = (max(pval) - min(pval)) / 1000;
  bestEpsilon = 0;
  bestF1 = 0;
  for epsilon = min(min(pval) + (0:1000) * step, max(pval))
    flagged = pval(:) < epsilon;
    % 2 * precision * recall / (precision + recall), in a form where equal scores stay equal.
    F1 = 2 * nnz(flagged & anomalous) / (nnz(flagged) + nnz(anomalous));
    if F1 > bestF1
      bestF1 = F1;
      bestEpsilon = epsilon;
    end
  end
end

%!test
%! [bestEpsilon, bestF1] = selectThreshold([1; 1; 0; 0], [0; 10; 500; 1000]);
%! assert([bestEpsilon, bestF1], [11 1]);
