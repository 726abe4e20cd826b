function pyported_serve ()
  % Serve jobs, as __init__.py describes.
  mlock ();
  box = getenv ("PYPORTED_BOX");
  forks = strcmp (getenv ("PYPORTED_FORK"), "1");
  crash_dumps_octave_core (false);
  signals = SIG ();
  % Load these files once here, so that the children need not.
  __pyported_call__ ("mean", 1, {repmat(isequal (1, 1), 2, 1)});
  nowhere = fopen (getenv ("PYPORTED_NULL"), "r+");
  printf ("ready %s\n", OCTAVE_VERSION);
  fflush (stdout);

  child = 0;
  while (order = fread (stdin, 1))
    if (order == "s")
      addpath ([box "/code"]);
    end
    if (order == "r")
      kill (child, signals.CONT);
    elseif (order == "e")
      kill (child, signals.PROF);
      [~] = kill (child, signals.CONT);
    elseif (forks)
      child = fork ();
    end
    if (child == 0)
      unwind_protect
        dup2 (nowhere, stdin);
        dup2 (nowhere, stdout);
        dup2 (nowhere, stderr);
        if (order == "c")
          addpath ([box "/code"]);
          if (! isempty (builtin ("stat", [box "/code/__start__"])))
            builtin ("source", [box "/code/__start__"]);  % see current_folder.py
          end
        end
        places = [builtin("path"), pwd()];
        run_job (box);
        while (forks && strcmp (places, [builtin("path"), pwd()]))
          builtin ("kill", getpid (), signals.STOP);
          builtin ("clear", "-global");
          builtin ("warning", "off", "all");
          run_job (box);
        end
      unwind_protect_cleanup
        % Far quicker than an orderly exit.
        if (forks)
          builtin ("kill", getpid (), signals.PROF);
        end
        builtin ("kill", getpid (), 9);
      end_unwind_protect
      return;
    elseif (child < 0)
      return;
    end
    [~, status] = waitpid (child, WUNTRACED);
    if (WIFSTOPPED (status))
      builtin ("puts", "paused\n");
    elseif (WIFSIGNALED (status) && WTERMSIG (status) == signals.KILL)
      builtin ("puts", "killed\n");
    elseif (waitpid (-1, WNOHANG) < 0)
      builtin ("puts", "clean\n");
    else
      builtin ("puts", "dirty\n");
    end
    fflush (stdout);
  end
end

function run_job (box)
  % The program may have functions of its own with these names: hence `builtin`.
  builtin ("rand", "state", 0);
  builtin ("randn", "state", 0);
  results = [box "/results"];
  try
    job = builtin ("load", "-binary", [box "/job"]);
    calls = job.calls;
    if (builtin ("isfield", job, "stale"))
      builtin ("clear", "-functions", job.stale{:});
    end
  catch problem
    not_started = problem.message;
    builtin ("save", "-binary", "-append", results, "not_started");
    return;
  end
  for call = calls
    record = __pyported_call__ (call{:});
    builtin ("save", "-binary", "-append", results, "record");
  end
end
