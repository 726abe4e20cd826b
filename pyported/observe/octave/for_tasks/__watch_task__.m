function varargout = __watch_task__ (task, answers, calls, varargin)
  % Run a function or a script. The last output is a struct of what it was seen to do.
  global __watch_events__ __watch_answers__
  __watch_events__ = {};
  __watch_answers__ = answers;
  seen = struct ("printed", "", "files", struct (), "profile", []);
  folder = pwd ();
  before = {};
  if (task.files)
    before = __watch_files__ (folder);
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
      seen.files = __watch_files__ (folder, before);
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
