function numbers = rand (varargin)
  if (nargin && ischar (varargin{1}))
    builtin ("rand", varargin{:});
    numbers = [];
  else
    numbers = __watch_random__ (builtin ("rand", varargin{:}), "rand");
  end
end
