function [calls, record] = __run_recorded__(seconds, name, count, varargin)
  % Call a function or run a script, with an empty log. The calls made before an error are kept.
  rand("state", 1);
  randn("state", 1);
  __recorded_calls__("start", seconds);
  record = __pyported_call__(name, count, varargin);
  calls = __recorded_calls__();
end
