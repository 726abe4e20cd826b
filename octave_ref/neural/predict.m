function p = predict(Theta1, Theta2, X)
  % The label, from 1, that a network with one hidden layer gives each row of X.
  m = size(X, 1);
  hidden = sigmoid([ones(m, 1), X] * Theta1');
  % The last sigmoid keeps the order, except that it would round large scores to a tie at 1.
  [~, p] = max([ones(m, 1), hidden] * Theta2', [], 2);
end

%!assert(predict([0 10], [0.5 0; 0 1], [-1; 1]), [1; 2])
