function [answer, counts] = __recorded_calls__(action, name, args, values)
  % The log of calls. With no argument, return it, and how many outermost calls each function had.
  %   "start", seconds, is_driver  empty it; once that time has passed, the next call raises an error
  %   "enter", name, args          whether to keep the call that is about to be made
  %   "return", name, args, values
  %   "raise", name, args, problem
  %   "uncaught", problem          raise it again, unless it came from a solution
  % An entry is {name, args, values, site, ending}. Only a driver's outermost calls have a site.
  mlock();  % drivers begin with "clear all"
  persistent calls = {};
  persistent seen = struct();
  persistent outermost = struct();
  persistent deadline = Inf;
  persistent depth = 0;
  persistent site = "";
  persistent last_message = "";

  if nargin == 0
    answer = calls;
    counts = structfun(@(state) state.count, outermost, "UniformOutput", false);
  elseif strcmp(action, "enter")
    if cputime() > deadline
      error("pyported:enough", "the driver was stopped, as its time was up");
    end
    depth += 1;
    if depth == 1
      site = sprintf("%d ", dbstack().line);
      [answer, outermost.(name)] = wants_outermost(state_of(outermost, name), site, args);
    else
      [answer, seen.(name)] = wants_inner(state_of(seen, name), args);
    end
  elseif strcmp(action, "return")
    depth -= 1;
    if nargin < 4 || ! is_data(args)
      return;
    elseif depth == 0
      if sizeof(values) > MAX_BYTES || ! is_data(values)
        values(:) = {@__not_data__};
      end
      outermost.(name).bytes += sizeof(values);
      calls{end + 1} = {name, args, values, site, "returned"};
    elseif sizeof(values) <= MAX_BYTES && is_data(values)
      seen.(name).bytes += sizeof(values);
      calls{end + 1} = {name, args, values, "", "returned"};
    end
  elseif strcmp(action, "raise")
    depth -= 1;
    if depth == 0 && is_data(args) && ! strcmp(values.identifier, "pyported:enough")
      last_message = values.message;
      calls{end + 1} = {name, args, {}, site, "caught"};
    end
  elseif strcmp(action, "uncaught")
    if ! isempty(calls) && strcmp(calls{end}{5}, "caught") && strcmp(name.message, last_message)
      calls{end}{5} = "uncaught";
    elseif ! strcmp(name.identifier, "pyported:left-out")
      rethrow(name);
    end
  else
    calls = {};
    seen = outermost = struct();
    deadline = cputime() + name;
    depth = ! args;
  end
end

function state = state_of(states, name)
  if isfield(states, name)
    state = states.(name);
  else
    state = struct("count", 0, "kept", 0, "bytes", 0, "forms", {{}});
  end
end

function [answer, state] = wants_outermost(state, site, args)
  % The first call from each place in the driver, and a loop's later calls while there is room.
  state.count += 1;
  is_new = ! any(strcmp(site, state.forms));
  has_room = state.kept < MAX_REPEATS && state.bytes <= MAX_BYTES / 5;
  is_due = bitand(state.count, state.count - 1) == 0;
  answer = (is_new || has_room || is_due) && state.bytes + sizeof(args) <= MAX_BYTES;
  state = counted(state, answer, is_new, site, args);
end

function [answer, state] = wants_inner(state, args)
  % Later calls of a loop, and other sizes, say more than the first few would.
  state.count += 1;
  answer = false;
  if state.kept < MAX_CALLS
    form = sprintf("%d ", cellfun("size", args, 1), cellfun("size", args, 2));
    is_new = numel(state.forms) < MAX_CALLS / 2 && ! any(strcmp(form, state.forms));
    is_due = state.count <= 4 || bitand(state.count, state.count - 1) == 0;
    answer = (is_new || is_due) && state.bytes + sizeof(args) <= MAX_BYTES;
    state = counted(state, answer, is_new, form, args);
  end
end

function state = counted(state, is_kept, is_new, form, args)
  if is_kept
    state.kept += 1;
    state.bytes += sizeof(args);
    if is_new
      state.forms{end + 1} = form;
    end
  end
end

function answer = is_data(value)
  if (isobject(value) && ! isstring(value)) || isjava(value)
    answer = false;
  elseif iscell(value)
    answer = all(cellfun(@is_data, value(:)));
  elseif isstruct(value)
    answer = is_data(struct2cell(value));
  elseif is_function_handle(value)
    % Octave cannot save a handle to a nested function, even inside another handle.
    about = functions(value);
    captures = strcmp(about.type, "anonymous");
    answer = ! strcmp(about.type, "nested") && (! captures || is_data(about.workspace));
  else
    answer = true;
  end
end
