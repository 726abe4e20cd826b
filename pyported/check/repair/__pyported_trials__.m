function [records, lines, work] = __pyported_trials__ (name, definitions, candidates, cases, watch)
  % Define each candidate, which is the text of one function, and call `name` on each case.
  % A column of `cases` holds the arguments, the number of outputs, and whether it may crash.
  % A record is a cell of the outputs, or the line of the error. It is empty for a call not made.
  % With `watch`, the code's own marks note the lines that ran, and the profiler counts its calls.
  global __pyported_lines__
  count = size (cases, 2);
  records = cell (size (candidates, 2), count);
  lines = cell (1, count);
  work = zeros (1, count);
  changed = 1:numel (definitions);
  for row = 1:size (candidates, 2)
    try
      for k = changed(changed != candidates{1, row})
        eval (definitions{k});
      end
      changed = candidates{1, row};
      eval (candidates{2, row});
    catch
      continue;
    end
    for column = 1:count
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
        % Only the frames of functions that `eval` defined have no file.
        own = problem.stack(cellfun ("isempty", {problem.stack.file}));
        record = [own.line, 0](1);
      end
      records{row, column} = record;
      if (watch)
        __profiler_enable__ (false);
        lines{column} = find (__pyported_lines__);
        table = __profiler_data__ ();
        work(column) = sum ([table.NumCalls]);
      elseif (! iscell (record) && ! cases{3, column})
        break;
      end
    end
  end
end

function value = storable (value)
  if (! (isnumeric (value) || islogical (value) || ischar (value) || iscell (value)
         || isstruct (value)))
    error ("it is not plain data");
  end
end
