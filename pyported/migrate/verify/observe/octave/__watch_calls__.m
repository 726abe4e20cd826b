function [calls, report] = __watch_calls__ (varargin)
  % Like __watch_run__, for the calls that are made and, of probed code, the trace.
  report = "[]";
  is_probed = exist ("__trace_start__", "file");
  if (is_probed)
    __trace_start__ ();
  end
  __recorded_calls__ ("start", Inf);
  __watch_run__ (varargin{:});
  calls = __recorded_calls__ ();
  if (is_probed)
    report = __trace_report__ ();
  end
end
