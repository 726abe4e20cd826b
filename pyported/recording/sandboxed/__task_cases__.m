function varargout = __task_cases__(action, task, varargin)
  % Turn a driver's use of a task into calls of __case_NAME__, which the log of calls then keeps.
  %   "script", task, args          run the script, and set its variables in the caller
  %   "function", task, args, count call the function; the outputs are in one cell
  %   "perform"                     what each __case_NAME__ does
  % `args` ends with the typed answers, if the task has them.
  global __watch_pending__ __watch_result__ __watch_answers__
  if strcmp(action, "perform")
    __watch_result__ = __watch_pending__();
    return;
  end
  args = varargin{1};
  own = args(1:end - task.typed);
  if task.typed
    if ! iscell(args{end})
      args{end} = num2cell(args{end});
    end
    __watch_answers__ = cellfun(@as_typed, args{end}(:)', "UniformOutput", false);
  end
  if strcmp(action, "script")
    run = @() __watch_script__(task.original, task.inputs, own, task.variables);
    for [value, name] = as_case(task, args, {}, run)
      if any(strcmp(name, task.outputs))
        value = watched(value, task, args);
      end
      assignin("caller", name, value);
    end
  else
    outputs = as_case(task, args, {}, @() outputs_of(task.original, own, varargin{2}));
    varargout = {cellfun(@(value) watched(value, task, args), outputs, "UniformOutput", false)};
  end
end

function text = as_typed(text)
  if ! ischar(text)
    text = mat2str(text, 17);
  end
end

function result = as_case(task, args, calls, action)
  global __watch_pending__ __watch_result__
  __watch_pending__ = action;
  if task.handle_calls
    args{end + 1} = calls;
  end
  feval(["__case_" task.name "__"], args{:});
  result = __watch_result__;
end

function outputs = outputs_of(callee, args, count)
  outputs = {};
  [outputs{1:count}] = feval(callee, args{:});
end

function value = watched(value, task, args)
  if task.handle_calls && is_function_handle(value)
    history = containers.Map({"calls"}, {{}}, "UniformValues", false);
    value = @(varargin) called(value, task, args, history, varargin);
  end
end

function result = called(handle, task, args, history, call)
  % A handle may keep state, so a case holds all its calls so far.
  calls = [history("calls"), {call}];
  result = as_case(task, args, calls, @() handle(call{:}));
  history("calls") = calls;
end
