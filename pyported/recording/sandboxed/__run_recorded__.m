function [calls, counts, record] = __run_recorded__(seconds, is_driver, name, count, varargin)
  % Call a function or run a script, with an empty log. The calls made before an error are kept.
  rand("state", 1);
  randn("state", 1);
  max_recursion_depth(2 * max_recursion_depth(), "local");  % each call goes through its wrapper
  __recorded_calls__("start", seconds, is_driver);
  record = __pyported_call__(name, count, varargin);
  [calls, counts] = __recorded_calls__();
end
