function numgrad = computeNumericalGradient(J, theta)
  % The gradient of the function J at theta, by central differences with a step of 1e-4.
  step = 1e-4;
  numgrad = zeros(size(theta));
  for k = 1:numel(theta)
    above = theta;
    below = theta;
    above(k) = theta(k) + step;
    below(k) = theta(k) - step;
    numgrad(k) = (J(above) - J(below)) / (2 * step);
  end
end

%!assert(computeNumericalGradient(@(t) sum(t(:) .^ 2), [1 2; 3 4]), [2 4; 6 8], 1e-9)
