% What the other files of this folder share. library.py puts each function in a file of its own.

function __unsupported__ (what)
  % MATLAB can do this and we cannot, so a grade that it costs is held.
  error ("pyported:needs-matlab", "%s needs MATLAB", what);
end

function __too_few__ (name, given)
  if (given == 0)
    error ("Octave:undefined-function", "'%s' undefined", name);
  end
  error ("MATLAB:minrhs", "%s: not enough input arguments", name);
end

function dim = __first_dimension__ (x)
  % The dimension that MATLAB works along by default.
  dim = [find(size (x) != 1, 1), 1](1);
end

function [given, args] = __flag__ (args, varargin)
  % Whether `args` hold any of these words, and `args` without them.
  found = cellfun (@(arg) ischar (arg) && any (strcmpi (arg, varargin)), args);
  given = any (found);
  args(found) = [];
end

function [value, args] = __option__ (args, name, value)
  % The value that follows `name` in `args`, or else the default, and `args` without the pair.
  at = find (strcmpi (args(1:end - 1), name), 1, "last");
  if (! isempty (at))
    value = args{at + 1};
    args(at:at + 1) = [];
  end
end

function __no_other_options__ (name, args)
  for arg = args(:)'
    if (ischar (arg{1}))
      __unsupported__ (sprintf ("%s with '%s'", name, arg{1}));
    end
  end
end

function value = __plain__ (value)
  % A string as characters and a string array as a cell, also inside a cell.
  if (isa (value, "string"))
    value = cellstr (value);
    if (isscalar (value))
      value = value{1};
    end
  elseif (iscell (value))
    for k = find (cellfun ("isobject", value(:)'))
      value{k} = __plain__ (value{k});
    end
  end
end

function y = __along__ (x, dim, change)
  % Apply `change` to a matrix whose columns are the slices of `x` along `dim`.
  order = [dim, 1:dim - 1, dim + 1:ndims(x)];
  x = permute (x, order);
  shape = size (x);
  y = change (reshape (x, shape(1), prod (shape(2:end))));
  y = ipermute (reshape (y, [rows(y), shape(2:end)]), order);
end

function name = __name_of_date__ (day, letter, kind)
  % In a cell, the name of the month ("m") or of the day of the week ("d").
  if (! any (strcmp (kind, {"shortname", "name"})))
    __no_other_options__ ("a datetime", {kind});
  end
  name = {strtrim(datestr (day, repmat (letter, 1, 3 + strcmp (kind, "name"))))};
end

function text = __date_field__ (moment, field)
  % One field of a datetime's format, such as "MMM".
  parts = floor (datevec (moment));
  at = find (strrep (field(1), "u", "y") == "yMdHms");
  if (any (strcmp (field, {"MMM", "MMMM", "eee", "eeee"})))
    kind = merge (numel (field) == 3, "shortname", "name");
    text = __name_of_date__ (floor (datenum (moment)), merge (field(1) == "M", "m", "d"), kind){1};
  elseif (strcmp (field, "yy"))
    text = sprintf ("%02d", mod (parts(1), 100));
  elseif (! isempty (at) && (at == 1 || numel (field) <= 2))
    text = sprintf ("%0*d", numel (field), parts(at));
  else
    __unsupported__ (["a datetime's format with " field]);
  end
end
