function seen = __watch_run__ (name, count, answers, seed, varargin)
  % Call a function for `count` outputs or, if that is negative, run a script. Say what it did.
  global __watch_events__ __watch_draws__ __watch_searching__ __watch_answers__
  __watch_events__ = __watch_draws__ = {};
  __watch_searching__ = false;
  __watch_answers__ = answers;
  folder = [fileparts(mfilename ("fullpath")) "/"];
  outputs = cell (1, max (count, 0));
  seen = struct ("error", "", "file", "", "line", 0);
  builtin ("rand", "state", seed);
  builtin ("randn", "state", seed);
  IMAGE_PATH (folder);
  started = cputime ();
  try
    if (count < 0)
      run_script (name);
    elseif (count == 0)
      feval (name, varargin{:});
    else
      [outputs{:}] = feval (name, varargin{:});
      if (numel (outputs) < count)
        error ("%s never sets its output", name);
      end
    end
  catch problem
    outputs = {};
    seen.error = [problem.message " "];
    for frame = problem.stack(:)'
      if (strncmp (frame.file, folder, numel (folder)) && ! any (strfind (frame.file, "__watch")))
        seen.file = frame.file(numel (folder) + 1:end);
        seen.line = frame.line;
        break;
      end
    end
  end
  seen.outputs = __watch_plain__ (outputs, false);
  seen.seconds = cputime () - started;
  seen.events = __watch_events__;
  seen.draws = vertcat (__watch_draws__{:});
end

function run_script (__watch_name__)
  eval ([__watch_name__ ";"]);
  __watch_section__ ();
end
