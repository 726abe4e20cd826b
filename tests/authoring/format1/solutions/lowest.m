function [low, at] = lowest(f, x)
  [low, at] = min(f(x));
end
