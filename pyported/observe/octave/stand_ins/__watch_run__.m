function seen = __watch_run__ (name, count, answers, seed, varargin)
  % Call a function for `count` outputs or, if `count` is negative, run a script. Say what it did.
  global __watch_events__ __watch_draws__ __watch_searching__ __watch_answers__
  __watch_events__ = __watch_draws__ = {};
  global __watch_ticks__ __watch_started__
  __watch_ticks__ = 0;
  __watch_started__ = [];
  __watch_searching__ = false;
  __watch_answers__ = answers;
  builtin ("rand", "state", seed);
  builtin ("randn", "state", seed);
  IMAGE_PATH (["." pathsep() regexprep(mfilename ("fullpath"), '[^/\\]*$', "")]);
  folder = pwd ();
  before = __watch_files__ (folder);
  started = cputime ();
  if (count < 0)
    record = __pyported_call__ (@run_script, 0, {name});
  else
    record = __pyported_call__ (name, count, varargin);
  end
  if (iscell (record) && numel (record) < count)
    record = __pyported_call__ ("error", 0, {"%s never sets its output", name});
  end
  seen.record = __watch_plain__ (record, false);
  seen.seconds = cputime () - started;
  seen.files = __watch_plain__ (__watch_files__ (folder, before), false);
  seen.globals = struct ();
  for variable = builtin ("who", "global")(:)'
    if (count >= 0 && ! strncmp (variable{1}, "__", 2))
      seen.globals.(variable{1}) = __watch_plain__ (global_value (variable{1}), true);
    end
  end
  seen.events = __watch_events__;
  seen.draws = vertcat (__watch_draws__{1:2:end});
  seen.distributions = vertcat (zeros (0, 4), __watch_draws__{2:2:end});
end

function run_script (__watch_name__)
  eval ([__watch_name__ ";"]);
  __watch_section__ ();
end

function __value__ = global_value (__name__)
  eval (["global " __name__ "; __value__ = " __name__ ";"]);
end
