function difference = checkNNGradients(lambda)
  % Compare nnCostFunction's gradient with central differences on a 3-5-3 network.
  % Returns their relative difference, or prints both if no output is asked for.
  if nargin < 1 || isempty(lambda)
    lambda = 0;
  end
  Theta1 = debugInitializeWeights(5, 3);
  Theta2 = debugInitializeWeights(3, 5);
  X = debugInitializeWeights(5, 2);
  y = [2; 3; 1; 2; 3];
  params = [Theta1(:); Theta2(:)];

  cost = @(p) nnCostFunction(p, 3, 5, 3, X, y, lambda);
  [~, grad] = cost(params);
  numgrad = computeNumericalGradient(cost, params);
  relative = norm(numgrad - grad) / norm(numgrad + grad);
  if nargout > 0
    difference = relative;
  else
    disp([numgrad, grad]);
    fprintf('Numerical (left) against analytic (right): relative difference %g\n', relative);
  end
end

%!assert(checkNNGradients(3) < 1e-9)
