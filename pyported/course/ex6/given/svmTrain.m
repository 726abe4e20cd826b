function model = svmTrain(X, Y, C, kernelFunction, varargin)
  % A stand-in for grading: it only notes what it was asked to train with. See svmPredict.
  if rows(X) ~= numel(Y)
    error("svmTrain: X has %d rows but Y has %d labels", rows(X), numel(Y));
  end
  gap = 0.01;
  sigma = gap / sqrt(-2 * log(kernelFunction([0; 0], [gap; 0])));
  model = struct("X", X, "y", Y, "C", C, "sigma", sigma, "kernelFunction", kernelFunction);
end
