% MATLAB's string class, as a cell of character rows. library.py adds the methods that only pass
% characters on to a function of Octave's. There is no missing string.

function s = string (value)
  if (nargin == 0)
    texts = {""};
  elseif (isa (value, "string"))
    texts = value.texts;
  elseif (ischar (value))
    texts = {""};
    if (! isempty (value))
      texts = num2cell (value, 2);
    end
  elseif (iscell (value))
    texts = value;
    for k = find (! cellfun ("ischar", value(:)'))
      texts{k} = char (string (value{k}));
    end
    texts(cellfun ("isempty", texts)) = {""};
  elseif (islogical (value))
    texts = reshape ({"false", "true"}(value + 1), size (value));
  elseif (isnumeric (value))
    texts = arrayfun (@num2str, value, "UniformOutput", false);
  else
    error ("MATLAB:invalidConversion", "a %s cannot become a string", class (value));
  end
  s = class (struct ("texts", {texts}), "string");
end

function texts = cellstr (s)
  texts = s.texts;
end

function text = char (varargin)
  texts = cellfun (@(s) __texts__ (s)(:), varargin, "UniformOutput", false);
  text = char (vertcat (texts{:}));
end

function numbers = double (s)
  numbers = str2double (s.texts);
end

function answer = isstring (s)
  answer = true;
end

function varargout = size (s, varargin)
  [varargout{1:max(nargout, 1)}] = size (s.texts, varargin{:});
end

function n = numel (s, varargin)
  n = numel (s.texts, varargin{:});
end

function n = end (s, position, count)
  shape = [size(s.texts), ones(1, count)];
  n = merge (position < count, shape(position), prod (shape(position:end)));
end

function varargout = subsref (s, index)
  switch (index(1).type)
    case "()"
      s.texts = s.texts(index(1).subs{:});
      varargout = {s};
    case "{}"
      varargout = s.texts(index(1).subs{:});
    otherwise
      __unsupported__ (["calling ." index(1).subs " on a string"]);
  end
  if (numel (index) > 1)
    varargout = {subsref(varargout{1}, index(2:end))};
  end
end

function s = subsasgn (s, index, value)
  if (! isa (s, "string") || isempty (struct (s)))
    s = string ({});  % a variable that did not exist
  end
  texts = s.texts;
  if (! strcmp (index(1).type, "()") || numel (index) > 1)
    texts = subsasgn (texts, index, __plain__ (value));
  elseif (isnumeric (value) && size_equal (value, []))
    texts(index.subs{:}) = [];
  else
    texts(index.subs{:}) = cellstr (string (value));
  end
  texts(cellfun ("isempty", texts)) = {""};
  s.texts = texts;
end

function s = cat (dim, varargin)
  parts = cellfun (@(part) cellstr (string (part)), varargin, "UniformOutput", false);
  s = string (cat (dim, parts{:}));
end

function s = horzcat (varargin)
  s = cat (2, varargin{:});
end

function s = vertcat (varargin)
  s = cat (1, varargin{:});
end

function s = plus (a, b)
  s = append (string (a), string (b));
end

function s = strcat (varargin)
  s = append (varargin{:});  % unlike characters, strings keep their trailing spaces
end

function answer = eq (a, b)
  answer = __compared__ (a, b) == 0;
end

function answer = ne (a, b)
  answer = __compared__ (a, b) != 0;
end

function answer = lt (a, b)
  answer = __compared__ (a, b) < 0;
end

function answer = le (a, b)
  answer = __compared__ (a, b) <= 0;
end

function answer = gt (a, b)
  answer = __compared__ (a, b) > 0;
end

function answer = ge (a, b)
  answer = __compared__ (a, b) >= 0;
end

function answer = isequal (first, varargin)
  same = @(other) isequal (__plain__ (first), __plain__ (other));
  answer = all (cellfun (same, varargin));
end

function parts = num2cell (s)
  parts = cellfun (@string, s.texts, "UniformOutput", false);
end

function varargout = arrayfun (action, varargin)
  [uniform, arrays] = __option__ (__plain__ (varargin(2:end)), "UniformOutput", true);
  arrays = cellfun (@num2cell, varargin(1:numel (arrays) + 1), "UniformOutput", false);
  [varargout{1:max(nargout, 1)}] = cellfun (action, arrays{:}, "UniformOutput", false);
  for k = find (uniform & true (size (varargout)))
    varargout{k} = reshape ([varargout{k}{:}], size (arrays{1}));
  end
end

function value = struct (varargin)
  if (nargin == 1)
    value = builtin ("struct", varargin{1});
  else
    varargin(1:2:end) = __plain__ (varargin(1:2:end));
    value = builtin ("struct", varargin{:});
  end
end

function value = setfield (value, name, item)
  value.(__plain__ (name)) = item;
end

function text = sprintf (varargin)
  text = sprintf (__spread__ (varargin){:});
  if (isa (varargin{1}, "string"))
    text = string (text);
  end
end

function varargout = fprintf (varargin)
  [varargout{1:nargout}] = fprintf (__spread__ (varargin){:});
end

function disp (s)
  if (isscalar (s.texts))
    disp (s.texts{1});
  else
    for row = s.texts(:, :)'
      disp (sprintf ('    "%s"', row{:}));
    end
  end
end
