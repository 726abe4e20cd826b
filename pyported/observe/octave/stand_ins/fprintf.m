function varargout = fprintf (first, varargin)
  if (ischar (first))
    __watch_log__ ("print", sprintf (first, varargin{:}));
  elseif (first == 1)
    __watch_log__ ("print", sprintf (varargin{:}));
  else
    [varargout{1:nargout}] = builtin ("fprintf", first, varargin{:});
  end
end
