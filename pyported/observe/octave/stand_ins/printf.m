function printf (varargin)
  __watch_log__ ("print", sprintf (varargin{:}));
end
