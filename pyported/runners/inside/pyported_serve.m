function pyported_serve ()
  % Serve jobs, as __init__.py describes.
  mlock ();
  box = getenv ("PYPORTED_BOX");
  forks = strcmp (getenv ("PYPORTED_FORK"), "1");
  crash_dumps_octave_core (false);
  rand ("state", 0);
  randn ("state", 0);
  nowhere = fopen (getenv ("PYPORTED_NULL"), "r+");
  printf ("ready %s\n", OCTAVE_VERSION);
  fflush (stdout);

  while (order = fread (stdin, 1))
    if (order == "s")
      addpath ([box "/code"]);
    end
    child = 0;
    if (forks)
      child = fork ();
    end
    if (child == 0)
      unwind_protect
        dup2 (nowhere, stdin);
        dup2 (nowhere, stdout);
        dup2 (nowhere, stderr);
        if (order == "c")
          addpath ([box "/code"]);
        end
        run_job (box);
      unwind_protect_cleanup
        kill (getpid (), 9);  % far quicker than an orderly exit
      end_unwind_protect
      return;
    elseif (child < 0)
      return;
    end
    waitpid (child);
    if (waitpid (-1, WNOHANG) < 0)
      puts ("clean\n");
    else
      puts ("dirty\n");
    end
    fflush (stdout);
  end
end

function run_job (box)
  job = load ("-binary", [box "/job"]);
  results = [box "/results"];
  name = job.name;
  for call = job.calls
    [wanted, args] = call{:};
    try
      record = cell (1, wanted);
      if (wanted == 0)
        feval (name, args{:});
      else
        [record{:}] = feval (name, args{:});
      end
    catch problem
      record = struct ("message", problem.message, "identifier", problem.identifier);
      record.files = {problem.stack.file};
      record.lines = [problem.stack.line];
    end
    save ("-binary", "-append", results, "record");
  end
end
