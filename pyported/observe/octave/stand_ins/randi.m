function numbers = randi (bounds, varargin)
  class_name = "double";
  if (nargin > 1 && ischar (varargin{end}))
    [class_name, varargin] = deal (varargin{end}, varargin(1:end - 1));
  end
  bounds = [1, double(bounds(:))'](end - 1:end);
  numbers = bounds(1) + floor ((diff (bounds) + 1) * builtin ("rand", varargin{:}));
  __watch_random__ (numbers, "randi", bounds);
  numbers = cast (numbers, class_name);
end
