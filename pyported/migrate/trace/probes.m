% The probes that instrumented code calls. Each function is put in a file of its own.

function __trace_start__()
  global __trace_left__ __trace_log__ __trace_reached__
  __trace_left__ = BUDGET * ones(1, PLACES);
  __trace_reached__ = false(1, PLACES);
  __trace_log__ = {};
end

function __trace_reach__(id, is_statement)
  % A statement is probed only its first few times, so that loops run at nearly full speed.
  global __trace_left__ __trace_log__ __trace_reached__
  if !__trace_reached__(id)
    __trace_reached__(id) = true;
    __trace_log__{end + 1} = sprintf('[%d,"reached"]', id);
    % New code may call a well-worn function with new shapes.
    __trace_left__(__trace_left__ == 0) = 1;
  end
  __trace_left__(id) -= 1;
  if is_statement
    __trace_left__(ENTRIES) = 4 * BUDGET;  % for the calls that this statement makes
  end
end

function value = __trace_value__(id, value)
  global __trace_log__
  if strcmp(typeinfo(value), 'scalar')  % most are, and the full description takes four times as long
    __trace_log__{end + 1} = sprintf('[%d,["double",1,1,2,0,%d,%d,%d,%d,%d,0,[]]]', id, ...
      value != fix(value), value != value, isinf(value), value == 0, value != value);
  else
    __trace_log__{end + 1} = sprintf('[%d,%s]', id, __trace_describe__(value, 4));
  end
end

function value = __trace_sample__(id, value)
  % For anonymous functions, which have no statements to count.
  global __trace_left__
  if __trace_left__(id)
    __trace_left__(id) -= 1;
    __trace_value__(id, value);
  end
end

function __trace_event__(id, event)
  global __trace_log__
  __trace_log__{end + 1} = sprintf('[%d,"%s"]', id, event);
end

function text = __trace_describe__(value, depth)
  % JSON: [class, rows, columns, dimensions, complex, fraction, NaN, infinite, zero, asymmetric, diagonal, contents]
  facts = [0, 0, 0, 0, 0, 0, 0];
  inside = '';
  if isa(value, 'strel')  % Python holds only the neighbourhood
    value = getnhood(value);
  elseif isnumeric(value)
    facts = [iscomplex(value), nnz(value != fix(value)) > 0, nnz(value != value) > 0, ...
             nnz(isinf(value)) > 0, !nnz(value), !issquare(value) || nnz(value != value') > 0, ...
             any(strcmp(typeinfo(value), {'diagonal matrix', 'complex diagonal matrix', 'permutation matrix'}))];
  elseif depth && iscell(value)
    for item = __trace_some__(value, 8)
      inside = [inside, ',', __trace_describe__(item{1}, depth - 1)];
    end
  elseif depth && isstruct(value)
    for name = fieldnames(value)'
      for item = __trace_some__({value.(name{1})}, 2)
        inside = [inside, ',["', regexprep(name{1}, '\W', '_'), '",', ...
                  __trace_describe__(item{1}, depth - 1), ']'];
      end
    end
  elseif depth && isa(value, 'containers.Map')
    inside = [',', __trace_describe__(values(value), depth - 1)];
  end
  text = sprintf('["%s",%d,%d,%d,%d,%d,%d,%d,%d,%d,%d,[%s]]', class(value), size(value, 1), size(value, 2), ...
                 ndims(value), facts, inside(2:end));
end

function items = __trace_some__(items, most)
  % A row of all the items if they are few, and otherwise of one of each sort.
  items = reshape(items, 1, []);
  if numel(items) > most
    sorts = [1, 2, 4, 8, 16, 32] * [cellfun('size', items, 1) == 1; cellfun('size', items, 2) == 1;
      cellfun('isempty', items); cellfun('isreal', items); cellfun('isclass', items, 'char');
      cellfun('isclass', items, 'cell')];
    [sorts, order] = sort(sorts);
    items = items(order([true, diff(sorts) > 0] | [diff(sorts) > 0, true]));
  elseif isempty(items)
    items = {};
  end
end

function text = __trace_report__()
  global __trace_log__
  % `unique` and `strjoin` take longer to load than most runs take.
  entries = sort(__trace_log__);
  entries(strcmp(entries(1:end - 1), entries(2:end))) = [];
  text = ['[', sprintf('%s,', entries{:})(1:end - 1), ']'];
end

function [text, failure] = __trace_call__(name, count, varargin)
  % The report of one call or script. The failure is {}, or the record of the error.
  __trace_start__();
  % Or `imread` finds no file.
  IMAGE_PATH(['.' pathsep() regexprep(mfilename('fullpath'), '[^/\\]*$', '')]);
  failure = __pyported_call__(name, count, varargin);
  if iscell(failure)
    failure = {};
  end
  text = __trace_report__();
end
