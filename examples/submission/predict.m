function p = predict(theta, X)
  % 1 for each example whose probability is at least one half.
  p = sigmoid(X * theta) >= 0.5;
end
