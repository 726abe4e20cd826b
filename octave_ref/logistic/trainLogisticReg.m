function [theta, J, exit_flag] = trainLogisticReg(X, y, lambda)
  % Minimise costFunctionReg with fminunc and the course's options, starting from zero.
  options = optimset('GradObj', 'on', 'MaxIter', 400);
  initial_theta = zeros(size(X, 2), 1);
  [theta, J, exit_flag] = fminunc(@(t) costFunctionReg(t, X, y, lambda), initial_theta, options);
end

%!test
%! [~, J, exit_flag] = trainLogisticReg([1 1; 1 2; 1 4], [1; 0; 1], 2);
%! assert(J, 0.63040173035795699, 1e-6);
%! assert(exit_flag > 0);
