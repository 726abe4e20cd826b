function record = __pyported_call__ (name, count, args)
  % Call a function for `count` outputs or, if `count` is negative, run a script.
  % The record is a cell of the outputs, or a struct that describes the error: records.py reads it.
  try
    record = builtin ("cell", 1, count);
    if (count > 0)
      [record{:}] = feval (name, args{:});
      for k = builtin ("find", cellfun ("isempty", record))
        if (strcmp (cellfun (@class, record(k), "UniformOutput", false), "unknown"))
          error ("element number %d undefined in return list", k);  % Octave 10 would not say
        end
      end
    elseif (count == 0)
      feval (name, args{:});
    else
      run_in_own_workspace (name);
    end
  catch problem
    record = struct ("message", problem.message, "identifier", problem.identifier);
    record.folder = [getenv("PYPORTED_BOX") "/code/"];
    record.files = {problem.stack.file};
    if (copy = getenv ("PYPORTED_COPY"))  % see __pyported_enter__
      record.message = strrep (record.message, [copy "/"], record.folder);
      record.files = strrep (record.files, [copy "/"], record.folder);
    end
    record.lines = [problem.stack.line];
  end
end

function run_in_own_workspace (__script__)
  eval ([__script__ ";"]);
end
