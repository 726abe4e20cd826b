function [C, sigma] = dataset3Params(X, y, Xval, yval)
  % The C and sigma on an 8x8 grid with the fewest validation errors; the smallest, if tied.
  candidates = [0.01 0.03 0.1 0.3 1 3 10 30];
  fewest = Inf;
  for trial_C = candidates
    for trial_sigma = candidates
      model = svmTrain(X, y, trial_C, @(x1, x2) gaussianKernel(x1, x2, trial_sigma));
      errors = sum(svmPredict(model, Xval) ~= yval);
      if errors < fewest
        fewest = errors;
        C = trial_C;
        sigma = trial_sigma;
      end
    end
  end
end

%!test
%! X = [0 0; 1 1; 0 1; 1 0]; y = [0; 0; 1; 1];
%! [C, sigma] = dataset3Params(X, y, X, y);
%! assert([C, sigma], [0.01 0.01]);
