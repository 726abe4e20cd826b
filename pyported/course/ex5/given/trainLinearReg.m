function theta = trainLinearReg(X, y, lambda)
  % The exact optimum, so that a curve depends on no optimiser and no Octave version.
  penalty = lambda * diag((1:columns(X)) > 1);
  theta = pinv(X' * X + penalty) * X' * y;
end
