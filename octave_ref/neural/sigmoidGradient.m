function g = sigmoidGradient(z)
  % The derivative of the sigmoid at each element.
  s = sigmoid(z);
  g = s .* (1 - s);
end

%!assert(sigmoidGradient([0 log(3); -log(3) 1000]), [4 3; 3 0] / 16, 1e-15)
