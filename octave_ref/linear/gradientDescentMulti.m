function [theta, J_history] = gradientDescentMulti(X, y, theta, alpha, num_iters)
  % The course's second name for gradientDescent, which takes any number of features.
  [theta, J_history] = gradientDescent(X, y, theta, alpha, num_iters);
end

%!assert(gradientDescentMulti(eye(3), [3; 6; 9], zeros(3, 1), 1, 1), [1; 2; 3], 1e-15)
