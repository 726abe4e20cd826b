function varargout = __watch_task__ (task, answers, calls, varargin)
  % Run a function or a script. The last output is a struct of what it was seen to do.
  global __watch_events__ __watch_answers__
  __watch_events__ = {};
  __watch_answers__ = answers;
  seen = struct ("printed", "", "files", struct (), "profile", []);
  folder = pwd ();
  before = {};
  if (task.files)
    before = files_in (folder, "");
  end
  __profiler_reset__ ();
  __profiler_enable__ (task.profile);
  unwind_protect
    if (task.printed)
      split_long_rows (false, "local");
      seen.printed = evalc ("outputs = run_task (task, calls, varargin, nargout - 1);");
    else
      outputs = run_task (task, calls, varargin, nargout - 1);
    end
  unwind_protect_cleanup
    __profiler_enable__ (false);
    if (task.files)
      seen.files = take_new_files (folder, before);
    end
  end_unwind_protect
  if (task.profile)
    seen.profile = __profiler_data__ ();
  end
  seen.events = __watch_events__;
  varargout = [outputs, {seen}];
end

function outputs = run_task (task, calls, args, count)
  outputs = cell (1, count);
  if (task.script)
    variables = __watch_script__ (task.name, task.inputs, args, task.outputs);
    outputs(:) = "UNSET";
    for k = find (isfield (variables, task.outputs(1:count)))
      outputs{k} = variables.(task.outputs{k});
      if (isnumeric (outputs{k}) && numel (outputs{k}) > LARGEST_VARIABLE)
        outputs{k} = __watch_plain__ (outputs{k}, true);
      end
    end
  elseif (count)
    [outputs{:}] = feval (task.name, args{:});
  else
    feval (task.name, args{:});
  end
  if (! isempty (calls))
    handles = find (cellfun (@is_function_handle, outputs));
    if (isempty (handles) && count == numel (task.outputs))
      error ("NO_HANDLE");
    end
    for k = handles
      handle = outputs{k};
      outputs{k} = cellfun (@(call) handle (call{:}), calls, "UniformOutput", false);
    end
  end
end

function names = files_in (folder, prefix)
  names = {};
  for name = readdir ([folder "/" prefix])'
    kind = lstat ([folder "/" prefix name{1}]).modestr(1);
    if (kind == "-")
      names{end + 1} = [prefix name{1}];
    elseif (kind == "d" && name{1}(1) != ".")
      names = [names, files_in(folder, [prefix name{1} "/"])];
    end
  end
end

function files = take_new_files (folder, before)
  % Read and delete them, so that the next case starts as this one did.
  fclose ("all");
  files = struct ();
  for name = setdiff (files_in (folder, ""), before)(:)'
    file = [folder "/" name{1}];
    id = fopen (file, "r");
    files.(name{1}) = fread (id, MAX_FILE_BYTES, "*uint8");
    fclose (id);
    if (regexp (file, '\.mat$'))
      try
        files.(name{1}) = struct (load (file));
      end
    end
    unlink (file);
  end
end
