function p = predict(theta, X)
  % 1 for each row of X whose probability is at least 0.5, otherwise 0.
  p = double(X * theta >= 0);
end

%!assert(predict([-2; 1], [1 1; 1 2; 1 3]), [0; 1; 1])
