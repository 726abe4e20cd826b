function set (varargin)
  __watch_graphics__ ("set", 0, varargin);
  __pyported_graphics__ ("set", 0, varargin);
end
