function [records, lines, counts] = __pyported_trials__ (batch, cases, steps, watch)
  % Define each candidate, which is the text of one function and takes the place of one of the
  % definitions, and call the function with the batch's name on each case.
  % A column of `cases` holds the arguments, the number of outputs, and whether it may crash.
  % A record is a cell of the outputs, or the line of the error and whether a name was undefined.
  % The line is -1 if the code's own checks counted more than `steps`.
  % A record is empty for a call not made.
  % With `watch`, the code's own marks note the lines that ran, and `counts` has a row of the
  % calls that the profiler saw and a row of the steps taken.
  global __pyported_lines__ __pyported_steps__
  [name, definitions, candidates] = deal (batch.name, batch.definitions, batch.candidates);
  count = size (cases, 2);
  records = cell (numel (candidates), count);
  lines = cell (1, count);
  counts = zeros (2, count);
  cellfun (@define_as_missing, batch.variables);
  changed = 1:numel (definitions);
  for row = 1:numel (candidates)
    try
      for k = changed(changed != batch.places(row))
        eval (definitions{k});
      end
      changed = batch.places(row);
      eval (candidates{row});
    catch
      continue;
    end
    for column = 1:count
      __pyported_steps__ = steps;
      if (watch)
        __pyported_lines__ = [];
        __profiler_reset__ ();
        __profiler_enable__ (true);
      end
      try
        record = cell (1, cases{2, column});
        [record{:}] = feval (name, cases{1, column}{:});
        if (! all (cellfun ("isnumeric", record) | cellfun ("islogical", record)))
          record = cellfun (@storable, record, "UniformOutput", false);
        end
      catch problem
        record = failure (problem);
      end
      is_endless = any (__pyported_steps__ < 0);
      if (is_endless)
        record = [-1, 0];
      end
      records{row, column} = record;
      if (watch)
        __profiler_enable__ (false);
        lines{column} = find (__pyported_lines__);
        table = __profiler_data__ ();
        counts(:, column) = [sum([table.NumCalls]); steps - sum(__pyported_steps__)];
        if (is_endless)
          steps = min (steps, 60);  % it will probably not end on the other cases either
        end
      elseif (is_endless || (! iscell (record) && ! cases{3, column}))
        break;
      end
    end
  end
end

function record = failure (problem)
  % Only the frames of functions that `eval` defined have no file.
  own = problem.stack(cellfun ("isempty", {problem.stack.file}));
  if (strcmp (problem.identifier, "pyported:undefined"))
    own(1) = [];
  elseif (strcmp (problem.identifier, "Octave:undefined-function"))
    cellfun (@define_as_missing, regexp (problem.message, "^'(\\w+)' undefined", "tokens", "once"));
  end
  record = [[own.line, 0](1), any(strfind (problem.message, "undefined"))];
end

function define_as_missing (__name__)
  % For an undefined name, and for a variable with a wrong index, Octave searches its whole path for
  % a function. That takes as long as twenty candidates, unless it finds this one.
  if (! exist (__name__))
    eval (["function varargout = " __name__ " (varargin), ", ...
           "error ('pyported:undefined', 'undefined'); end"]);
  end
end

function value = storable (value)
  if (! (isnumeric (value) || islogical (value) || ischar (value) || iscell (value)
         || isstruct (value)))
    error ("it is not plain data");
  end
end
