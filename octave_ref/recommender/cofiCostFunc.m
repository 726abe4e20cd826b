function [J, grad] = cofiCostFunc(params, Y, R, num_users, num_movies, num_features, lambda)
  % Cost and gradient of collaborative filtering. params and grad are [X(:); Theta(:)].
  % Y and R have a row for each movie and a column for each user; R is 1 where Y is a rating.
  split = num_movies * num_features;
  X = reshape(params(1:split), num_movies, num_features);
  Theta = reshape(params(split + 1:end), num_users, num_features);

  residual = (X * Theta' - Y) .* R;
  J = (residual(:)' * residual(:) + lambda * sum(params .^ 2)) / 2;
  X_grad = residual * Theta + lambda * X;
  Theta_grad = residual' * X + lambda * Theta;
  grad = [X_grad(:); Theta_grad(:)];
end

%!test
%! [J, grad] = cofiCostFunc([2; 3; 4], [5 1], [1 0], 2, 1, 1, 1);
%! assert(J, 15);
%! assert(grad, [5; 5; 4]);
