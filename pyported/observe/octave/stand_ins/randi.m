function numbers = randi (bounds, varargin)
  bounds = [1, bounds(:)'](end - 1:end);
  numbers = bounds(1) + floor ((diff (bounds) + 1) * builtin ("rand", varargin{:}));
  __watch_random__ (numbers, "randi", bounds);
end
