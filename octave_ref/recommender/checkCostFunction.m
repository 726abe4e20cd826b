function difference = checkCostFunction(lambda)
  % Compare cofiCostFunc's gradient with central differences on 4 random movies and 5 users.
  % Returns their relative difference, or prints both if no output is asked for.
  if nargin < 1 || isempty(lambda)
    lambda = 0;
  end
  R = double(rand(4, 5) < 0.5);
  R(1) = 1;
  Y = 5 * rand(4, 5) .* R;
  params = randn((4 + 5) * 3, 1);

  cost = @(p) cofiCostFunc(p, Y, R, 5, 4, 3, lambda);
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

%!assert(checkCostFunction(1.5) < 1e-9)
