function W = debugInitializeWeights(fan_out, fan_in)
  % Fixed weights for tests: sin(1) / 10, sin(2) / 10, ... down the columns.
  W = reshape(sin(1:fan_out * (fan_in + 1)), fan_out, fan_in + 1) / 10;
end

%!assert(debugInitializeWeights(2, 1), sin([1 3; 2 4]) / 10)
