function numbers = randi (bounds, varargin)
  bounds = [1, bounds(:)'](end - 1:end);
  numbers = __watch_random__ (bounds(1) + floor ((diff (bounds) + 1) * builtin ("rand", varargin{:})));
end
