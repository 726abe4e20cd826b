function value = __watch_plain__ (value, abridge)
  % A value as data that can be saved. With `abridge`, a large array becomes weighted sums.
  if (isnumeric (value) || islogical (value))
    if (abridge && numel (value) > LARGEST_ARRAY)
      rows = ceil (numel (value) / BLOCKS);
      if (issparse (value))  % in full, it may not fit in memory
        [places, ~, numbers] = find (value(:));
        padded = sparse (mod (places - 1, rows) + 1, ceil (places / rows), double (numbers), rows, BLOCKS);
      else
        padded = zeros (rows, BLOCKS);
        padded(1:numel (value)) = double (value(:));
      end
      sizes = size (value);
      value = struct ("size", sizes(sizes != 1), "sums", (1 + (1:rows) / rows) * padded);
    else
      value = full (value);
    end
  elseif (iscell (value))
    for k = find (! cellfun ("isclass", value(:)', "char"))
      value{k} = __watch_plain__ (value{k}, abridge);
    end
  elseif (isstruct (value))
    if (isscalar (value) && isfield (value, "MStateDependence"))  % from odeset: keep those set
      value = rmfield (value, fieldnames (value)(structfun (@isempty, value)));
    end
    for k = 1:numel (value)
      for [item, name] = value(k)
        value(k).(name) = __watch_plain__ (item, abridge);
      end
    end
  elseif (isa (value, "function_handle") || isa (value, "inline"))
    value = "<function>";
  elseif (isa (value, "strel"))
    value = getnhood (value);
  elseif (isa (value, "tf") && issiso (value) && isct (value))
    [num, den] = tfdata (value, "vector");
    value = struct ("num", polyreduce (num), "den", polyreduce (den));
  elseif (isa (value, "containers.Map"))
    map = value;
    value = struct ();
    for key = keys (map)
      value.(num2str (key{1})) = __watch_plain__ (map(key{1}), abridge);
    end
  elseif (! ischar (value) && ! isstring (value))
    value = ["<" class(value) ">"];
  end
end
