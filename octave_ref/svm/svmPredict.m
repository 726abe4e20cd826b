function pred = svmPredict(model, X)
  % 0 or 1 for each row of X. A column is one example, unless the model has one feature.
  if size(X, 2) == 1 && size(model.X, 2) > 1
    X = X';
  end
  if strcmp(func2str(model.kernelFunction), 'linearKernel')
    scores = X * model.w;
  else
    scores = kernelMatrix(model.kernelFunction, X, model.X) * (model.alphas .* model.y);
  end
  pred = double(scores + model.b >= 0);
end

%!test
%! X = [0 0; 1 1; 0 1; 1 0];
%! model = svmTrain(X, [0; 0; 1; 1], 10, @(a, b) gaussianKernel(a, b, 0.5));
%! assert(svmPredict(model, X), [0; 0; 1; 1]);
%! assert(svmPredict(model, [0.1; 0.9]), 1);
