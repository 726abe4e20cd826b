% What rewritten code calls in the place of MATLAB's syntax.

function s = __string__ (text)
  % Unlike `string`, this name is never one of the student's variables.
  s = string (text);
end

function value = __empty__ (class_name, varargin)
  shape = [0, 0];
  if (! isempty (varargin))
    shape = [varargin{:}];
  end
  if (all (shape > 0))
    error ("MATLAB:class:emptyMustBeZero", "%s.empty: at least one dimension must be zero", class_name);
  end
  switch (class_name)
    case "cell"
      value = cell (shape);
    case "struct"
      value = cell2struct (cell ([0, size(zeros (shape))]), {}, 1);
    otherwise
      value = feval (class_name, zeros (shape));
  end
end

function values = __columns__ (values)
  % Octave's `for` cannot step through an object, so each column of strings goes in a struct.
  if (isa (values, "string"))
    values = struct ("__strings__", num2cell (cellstr (values)(:, :), 1));
    values = num2cell (values);
  end
end

function value = __column__ (value)
  if (iscell (value) && isscalar (value) && isfield (value{1}, "__strings__"))
    value = string (value{1}.__strings__);
  end
end

function value = __argument__ (name, value, shape, class_name)
  % Convert an argument to its declared class and size. In `shape`, NaN stands for a colon.
  if (! isempty (class_name) && ! isa (value, class_name))
    convertible = {"double", "single", "logical", "char", "string"};
    is_integer = ! isempty (regexp (class_name, '^u?int\d+$', "once"));
    is_text = any (strcmp (class_name, {"char", "string"}));
    is_data = isnumeric (value) || islogical (value) || ischar (value) || isa (value, "string");
    if (! (is_integer || any (strcmp (class_name, convertible)))
        || ! (is_data || (is_text && iscellstr (value))))
      error ("MATLAB:validation:UnableToConvert", "%s must be of class %s", name, class_name);
    end
    value = feval (class_name, value);
  end
  if (isempty (shape))
    return;
  end
  fits = @(actual) numel (actual) == numel (shape) && all (actual == shape | isnan (shape));
  actual = [size(value), ones(1, numel (shape) - ndims (value))];
  free = isnan (shape);
  if (fits (actual))
    return;
  elseif (isscalar (value))
    shape(free) = 1;
    value = repmat (value, shape);
  elseif (isvector (value) && any (shape == 1) && fits (fliplr (actual)))
    value = value.';
  elseif (isequal (actual, [0, 0]) && any (free))
    shape(free) = 0;
    value = reshape (value, shape);
  else
    wanted = strrep (sprintf ("%dx", shape)(1:end - 1), "NaN", "N");
    error ("MATLAB:validation:IncompatibleSize", "%s must be of size %s", name, wanted);
  end
end

function [given, varargout] = __bind__ (args, required, positional, repeating, varargin)
  % Deal a call's arguments to the positional, the repeating and the name-value parameters.
  % Each of `varargin` lists the names of one struct. `given` is MATLAB's nargin.
  names = [varargin{:}, {}];
  given = numel (args);
  for k = [required + 1:min(positional, given), positional + 1:max(repeating, 1):given]
    if (! isempty (__named__ (args{k}, names)))
      given = k - 1;
      break;
    end
  end
  extra = args(positional + 1:given);
  if (given < required)
    error ("MATLAB:minrhs", "not enough input arguments");
  elseif ((! repeating && ! isempty (extra)) || mod (numel (extra), max (repeating, 1)))
    error ("MATLAB:TooManyInputs", "too many input arguments, or an unknown name");
  elseif (mod (numel (args) - given, 2))
    error ("MATLAB:TooManyInputs", "each name needs a value after it");
  end
  varargout = cell (1, positional);
  varargout(1:min (given, positional)) = args(1:min (given, positional));
  for k = 1:repeating
    varargout{end + 1} = extra(k:repeating:end);
  end
  first = numel (varargout);
  varargout(first + (1:numel (varargin))) = {struct()};
  for k = given + 1:2:numel (args)
    name = __named__ (args{k}, names);
    if (isempty (name))
      error ("MATLAB:TooManyInputs", "argument %d must be one of: %s", k, strjoin (names, ", "));
    end
    group = find (cellfun (@(each) any (strcmp (each, name)), varargin), 1);
    varargout{first + group}.(name) = args{k + 1};
  end
end

function name = __named__ (arg, names)
  % The one of `names` that `arg` is or starts, in any letter case.
  arg = __plain__ (arg);
  name = "";
  if (ischar (arg) && isrow (arg))
    found = names(strcmpi (names, arg));
    if (isempty (found))
      found = names(strncmpi (names, arg, numel (arg)));
    end
    if (isscalar (found))
      name = found{1};
    end
  end
end

function problem = MException (identifier, template, varargin)
  message = sprintf (__plain__ (template), __plain__ (varargin){:});
  stack = struct ("file", {}, "name", {}, "line", {}, "column", {});
  problem = struct ("message", message, "identifier", __plain__ (identifier), "stack", stack);
end

function throw (problem)
  error (struct ("message", problem.message, "identifier", problem.identifier));
end

function text = getReport (problem, varargin)
  text = problem.message;
end

function __must__ (holds, what)
  if (! holds)
    error ("MATLAB:validators", "the value must be %s", what);
  end
end

function mustBeA (value, classes)
  classes = __texts__ (classes);
  __must__ (any (cellfun (@(name) isa (value, name), classes)), strjoin (classes, " or "));
end

function mustBeFloat (value)
  __must__ (isfloat (value), "double or single");
end

function mustBeVector (value, varargin)
  may_be_empty = __flag__ (__plain__ (varargin), "allow-all-empties");
  is_vector = ndims (value) == 2 && any (size (value) == 1);
  __must__ ((is_vector && ! isempty (value)) || (may_be_empty && isempty (value)), "a vector");
end

function mustBeScalarOrEmpty (value)
  __must__ (numel (value) <= 1, "a scalar or empty");
end

function mustBeText (value)
  is_row = ischar (value) && rows (value) <= 1;
  __must__ (is_row || iscellstr (value) || isa (value, "string"), "text");
end

function mustBeTextScalar (value)
  __must__ ((ischar (value) && rows (value) <= 1) || isStringScalar (value), "one piece of text");
end

function mustBeNonzeroLengthText (value)
  mustBeText (value);
  __must__ (! isempty (value) && ! any (cellfun ("isempty", __texts__ (value))(:)), "nonempty text");
end

function mustBeInRange (value, low, high, varargin)
  flags = __plain__ (varargin);
  inside = value >= low & value <= high;
  inside &= value != low | ! __flag__ (flags, "exclusive", "exclude-lower");
  inside &= value != high | ! __flag__ (flags, "exclusive", "exclude-upper");
  __must__ (all (inside(:)), sprintf ("between %g and %g", low, high));
end
