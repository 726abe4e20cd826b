function pred = svmPredict(model, X)
  % 0 or 1 for each row of X, from a model of the stand-in svmTrain.
  K = exp(-model.gamma * sumsq(permute(X, [1 3 2]) - permute(model.X, [3 1 2]), 3));
  pred = double(K * (model.alphas .* model.y) + model.b >= 0);
end
