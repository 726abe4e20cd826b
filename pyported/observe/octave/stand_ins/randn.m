function numbers = randn (varargin)
  if (nargin && ischar (varargin{1}))
    builtin ("randn", varargin{:});
    numbers = [];
  else
    numbers = __watch_random__ (builtin ("randn", varargin{:}), "randn");
  end
end
