function pred = svmPredict(model, X)
  % A stand-in for grading: one more label is wrong for each step of the usual grid between
  % the model's (C, sigma) and the best pair. On new data that pair is the first training
  % example; on the training data itself it is the pair that overfits most.
  if isequal(X, model.X)
    best = [30, 0.01];
  else
    best = model.X(1, :);
  end
  steps = sum(round(2 * abs(log10([model.C, model.sigma] ./ best))));
  pred = double(xor(X(:, 1) > X(:, 2), (1:rows(X))' <= steps));
end
