function answer = __recorded_calls__(action, name, args, values)
  % The log of calls. With no argument, return it.
  %   "start", seconds     empty it; once that time has passed, the next call raises an error
  %   "wanted", name, args whether to keep the call that is about to be made
  %   "keep", name, args, values
  mlock();  % drivers begin with "clear all"
  persistent calls = {};
  persistent seen = struct();
  persistent deadline = Inf;

  if nargin == 0
    answer = calls;
  elseif strcmp(action, "wanted")
    if cputime() > deadline
      error("pyported:enough", "the driver was stopped, as its time was up");
    end
    if ! isfield(seen, name)
      seen.(name) = struct("count", 0, "kept", 0, "bytes", 0, "forms", {{}});
    end
    state = seen.(name);
    state.count += 1;
    answer = false;
    if state.kept < MAX_CALLS
      % Later calls of a loop, and other sizes, say more than the first few would.
      form = sprintf("%d ", cellfun("size", args, 1), cellfun("size", args, 2));
      is_new = numel(state.forms) < MAX_CALLS / 2 && ! any(strcmp(form, state.forms));
      is_due = state.count <= 4 || bitand(state.count, state.count - 1) == 0;
      if (is_new || is_due) && state.bytes + sizeof(args) <= MAX_BYTES
        answer = true;
        state.kept += 1;
        state.bytes += sizeof(args);
        if is_new
          state.forms{end + 1} = form;
        end
      end
    end
    seen.(name) = state;
  elseif strcmp(action, "keep")
    if sizeof(values) <= MAX_BYTES && is_data(args) && is_data(values)
      seen.(name).bytes += sizeof(values);
      calls{end + 1} = {name, args, values};
    end
  else
    calls = {};
    seen = struct();
    deadline = cputime() + name;
  end
end

function answer = is_data(value)
  if isobject(value) || isjava(value)
    answer = false;
  elseif iscell(value)
    answer = all(cellfun(@is_data, value(:)));
  elseif isstruct(value)
    answer = is_data(struct2cell(value));
  else
    answer = true;
  end
end
