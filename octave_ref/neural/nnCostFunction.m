function [J, grad] = nnCostFunction(nn_params, input_layer_size, hidden_layer_size, ...
                                    num_labels, X, y, lambda)
  % Cost and, by backpropagation, gradient of a network with one hidden layer.
  % nn_params and grad are [Theta1(:); Theta2(:)]. y holds 1..num_labels.
  split = hidden_layer_size * (input_layer_size + 1);
  Theta1 = reshape(nn_params(1:split), hidden_layer_size, input_layer_size + 1);
  Theta2 = reshape(nn_params(split + 1:end), num_labels, hidden_layer_size + 1);
  m = size(X, 1);
  Y = double(y(:) == 1:num_labels);

  a1 = [ones(m, 1), X];
  hidden = sigmoid(a1 * Theta1');
  a2 = [ones(m, 1), hidden];
  h = sigmoid(a2 * Theta2');

  % The bias columns are not penalised.
  W1 = [zeros(hidden_layer_size, 1), Theta1(:, 2:end)];
  W2 = [zeros(num_labels, 1), Theta2(:, 2:end)];
  J = -sum(sum(Y .* log(h) + (1 - Y) .* log(1 - h))) / m ...
      + lambda / (2 * m) * (sum(W1(:) .^ 2) + sum(W2(:) .^ 2));

  delta3 = h - Y;
  delta2 = (delta3 * Theta2(:, 2:end)) .* hidden .* (1 - hidden);
  Theta1_grad = (delta2' * a1 + lambda * W1) / m;
  Theta2_grad = (delta3' * a2 + lambda * W2) / m;
  grad = [Theta1_grad(:); Theta2_grad(:)];
end

%!test
%! [J, grad] = nnCostFunction(zeros(6, 1), 1, 1, 2, 7, 2, 1);
%! assert(J, 2 * log(2), 1e-15);
%! assert(grad, [0; 0; 0.5; -0.5; 0.25; -0.25]);
