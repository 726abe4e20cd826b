function outputs = __watch_search__ (name, needs_gradient, count, cost, start, options = struct (), varargin)
  % Run an optimizer, and note the problem that it was given and its answer.
  global __watch_searching__
  outer = __watch_searching__;
  __watch_searching__ = true;
  unwind_protect
    outputs = cell (1, max (count, 1));
    [outputs{:}] = str2func (name)(cost, start, options, varargin{:});
    has_gradient = needs_gradient || strcmpi (optimget (options, "GradObj", "off"), "on");
    at_start = cell (1, 1 + has_gradient);
    [at_start{:}] = feval (cost, start, varargin{:});
    at_optimum = feval (cost, outputs{1}, varargin{:});
  unwind_protect_cleanup
    __watch_searching__ = outer;
  end_unwind_protect
  __watch_log__ ("search", start, __watch_plain__ (options, false), at_start, at_optimum, outputs);
end
