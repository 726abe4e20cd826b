function g = sigmoid(z)
  % The logistic function of each element.
  g = 1 ./ (1 + exp(-z));
end

%!assert(sigmoid([-1000 0; log(3) 1000]), [0 0.5; 0.75 1], 1e-15)
