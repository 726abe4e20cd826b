% MATLAB's text functions. Each takes characters, a cell of them or strings, and answers in kind.

function texts = __texts__ (value)
  if (ischar (value) && rows (value) <= 1)
    texts = {value};
  elseif (iscellstr (value))
    texts = value;
  elseif (isa (value, "string"))
    texts = cellstr (value);
  else
    error ("MATLAB:string:MustBeCharCellArrayOrString", "text is expected, not %s", class (value));
  end
end

function result = __in_kind__ (texts, original)
  texts(cellfun ("isempty", texts)) = {""};
  result = texts;
  if (isa (original, "string"))
    result = string (texts);
  elseif (ischar (original) && isscalar (texts))
    result = texts{1};
  end
end

function results = __pairwise__ (action, varargin)
  % Call `action` on the elements of cells, which are expanded to a common size.
  common = 0;
  for texts = varargin
    common = common + zeros (size (texts{1}));
  end
  for k = 1:numel (varargin)
    at = reshape (1:numel (varargin{k}), size (varargin{k})) + common;
    varargin{k} = reshape (varargin{k}(at), size (common));
  end
  results = cellfun (action, varargin{:}, "UniformOutput", false);
end

function result = __each_text__ (action, text, varargin)
  % Change each piece of text. The other arguments are positions or text, one or one for each.
  for k = 1:numel (varargin)
    if (isnumeric (varargin{k}))
      varargin{k} = num2cell (varargin{k});
    else
      varargin{k} = __texts__ (varargin{k});
    end
  end
  result = __in_kind__ (__pairwise__ (action, __texts__ (text), varargin{:}), text);
end

function pattern = __any_of__ (texts)
  % A regular expression that matches any of these texts.
  escaped = regexprep (__texts__ (texts)(:)', '([^\w\x{80}-\x{10FFFF}])', '\\$1');
  pattern = ["(?:" strjoin(escaped, "|") ")"];
end

function [texts, wanted] = __for_search__ (name, text, wanted, args)
  [ignores_case, args] = __option__ (__plain__ (args), "IgnoreCase", false);
  __no_other_options__ (name, args);
  [texts, wanted] = deal (__texts__ (text), __texts__ (wanted));
  if (ignores_case)
    [texts, wanted] = deal (lower (texts), lower (wanted));
  end
end

function found = contains (text, wanted, varargin)
  [texts, wanted] = __for_search__ ("contains", text, wanted, varargin);
  found = false (size (texts));
  for part = wanted(:)'
    found |= isempty (part{1}) | ! cellfun ("isempty", strfind (texts, part{1}));
  end
end

function found = matches (text, wanted, varargin)
  [texts, wanted] = __for_search__ ("matches", text, wanted, varargin);
  found = ismember (texts, wanted);
end

function n = count (text, wanted, varargin)
  [texts, wanted] = __for_search__ ("count", text, wanted, varargin);
  n = cellfun ("numel", regexp (texts, __any_of__ (wanted), "start"));
end

function n = strlength (text)
  % A character of several bytes counts once.
  n = cellfun (@(each) sum (each(:) < 128 | each(:) >= 192), __texts__ (text));
end

function result = append (first, varargin)
  parts = [{first}, varargin];
  texts = cellfun (@__texts__, parts, "UniformOutput", false);
  kinds = [parts(cellfun ("isobject", parts)), parts(cellfun ("iscell", parts)), {first}];
  result = __in_kind__ (__pairwise__ (@horzcat, texts{:}), kinds{1});
end

function result = replace (text, old, new)
  [old, new] = deal (__texts__ (old), __texts__ (new));
  if (isscalar (new))
    new = repmat (new, size (old));
  end
  result = __each_text__ (@(each) __replaced__ (each, old, new), text);
end

function text = __replaced__ (text, old, new)
  [found, between] = regexp (text, __any_of__ (old), "match", "split");
  if (! isempty (found))
    [~, at] = ismember (found, old);
    text = [[between; reshape(new(at), 1, []), {""}]{:}];
  end
end

function result = erase (text, unwanted)
  result = replace (text, unwanted, "");
end

function result = reverse (text)
  result = __each_text__ (@(each) ["", regexp(each, ".", "match"){end:-1:1}], text);
end

function [on_left, on_right, args] = __sides__ (args, default)
  [both, args] = __flag__ (__plain__ (args), "both");
  [left, args] = __flag__ (args, "left");
  [right, args] = __flag__ (args, "right");
  if (! (both || left || right))
    [both, right] = deal (strcmp (default, "both"), true);
  end
  [on_left, on_right] = deal (both || left, both || right);
end

function result = strip (text, varargin)
  [on_left, on_right, args] = __sides__ (varargin, "both");
  unwanted = '\s';
  if (! isempty (args))
    unwanted = __any_of__ (args{1});
  end
  pattern = strjoin ({["^" unwanted "+"], [unwanted '+\z']}([on_left, on_right]), "|");
  result = __in_kind__ (regexprep (__texts__ (text), pattern, ""), text);
end

function result = pad (text, varargin)
  [on_left, on_right, args] = __sides__ (varargin, "right");
  filler = [args(cellfun ("ischar", args)), {" "}]{1};
  lengths = strlength (text);
  lacking = max ([args(cellfun ("isnumeric", args)), {max(lengths(:))}]{1} - lengths, 0);
  before = floor (lacking * on_left / (on_left + on_right));
  padded = @(each, left, right) [repmat(filler, 1, left), each, repmat(filler, 1, right)];
  result = __each_text__ (padded, text, before, lacking - before);
end

function result = __pieces__ (name, pieces, text)
  % Lay out the pieces of each text along a new dimension.
  if (any (diff (cellfun ("numel", pieces(:)))))
    error ("%s: each text must have the same number of pieces", name);
  elseif (isscalar (pieces))
    result = pieces{1}(:);
  elseif (iscolumn (pieces))
    result = vertcat (pieces{:});
  else
    result = reshape (vertcat (pieces{:}), [size(pieces), numel(pieces{1})]);
  end
  result = __in_kind__ (result, merge (ischar (text), {}, text));
end

function result = split (text, varargin)
  pattern = '\s+';
  if (numel (varargin) > 1 || (! isempty (varargin) && any (strlength (varargin{1}) == 0)))
    __unsupported__ ("split with a dimension or an empty delimiter");
  elseif (! isempty (varargin))
    pattern = __any_of__ (varargin{1});
  end
  result = __pieces__ ("split", regexp (__texts__ (text), pattern, "split"), text);
end

function result = splitlines (text)
  result = split (text, {"\r\n", "\n", "\r"});
end

function result = join (text, varargin)
  args = __plain__ (varargin);
  texts = __texts__ (text);
  if (any (cellfun ("iscell", args)))
    __unsupported__ ("join with several delimiters");
  end
  between = [args(cellfun ("ischar", args)), {" "}]{1};
  dim = [args(cellfun ("isnumeric", args)), {[find(size (texts) != 1, 1, "last"), 1](1)}]{1};
  joined = @(part) ["", [part(:)'; repmat({between}, 1, numel (part))]{1:end - 1}];
  result = __in_kind__ (cellfun (joined, num2cell (texts, dim), "UniformOutput", false), text);
end

function [first, last] = __place_of__ (text, marker)
  % Where a marker first is. A number is a position already.
  [first, last] = deal (marker);
  if (ischar (marker))
    first = strfind (text, marker)(1:min (end, 1));
    last = first + numel (marker) - 1;
  else
    __check_position__ (text, marker);
  end
end

function __check_position__ (text, position)
  % MATLAB counts characters and Octave bytes, so they agree only as far as the text is ASCII.
  if (any (text(1:min (end, position)) > 127))
    __unsupported__ ("a position in text outside ASCII");
  end
end

function part = __between__ (text, first, last)
  __check_position__ (text, last);
  part = {text(first:last)};
end

function part = __beside__ (text, marker, side, is_string)
  [first, last] = __place_of__ (text, marker);
  part = "";
  if (isempty (first) && is_string)
    __unsupported__ ("a missing string");
  elseif (! isempty (first))
    part = {text(1:first - 1), text(last + 1:end)}{side};
  end
end

function result = extractBefore (text, marker)
  result = __each_text__ (@(each, at) __beside__ (each, at, 1, isobject (text)), text, marker);
end

function result = extractAfter (text, marker)
  result = __each_text__ (@(each, at) __beside__ (each, at, 2, isobject (text)), text, marker);
end

function result = extractBetween (text, first, last, varargin)
  __no_other_options__ ("extractBetween", __plain__ (varargin));
  if (isnumeric (first))
    pieces = __pairwise__ (@__between__, __texts__ (text), num2cell (first), num2cell (last));
  else
    found = regexp (__texts__ (text), [__any_of__(first) "(.*?)" __any_of__(last)], "tokens");
    pieces = cellfun (@(tokens) [cell(1, 0), tokens{:}], found, "UniformOutput", false);
  end
  result = __pieces__ ("extractBetween", pieces, text);
end

function s = strings (varargin)
  s = string (repmat ({""}, size (zeros (varargin{:}))));
end

function answer = isStringScalar (value)
  answer = isa (value, "string") && isscalar (value);
end

function varargout = convertCharsToStrings (varargin)
  varargout = varargin;
  for k = find (cellfun ("ischar", varargin))
    varargout{k} = string (varargin{k}(:)');
  end
  for k = find (cellfun (@iscellstr, varargin))
    varargout{k} = string (varargin{k});
  end
end

function varargout = convertStringsToChars (varargin)
  varargout = varargin;
  strings_at = cellfun ("isobject", varargin);
  varargout(strings_at) = __plain__ (varargin(strings_at));
end

function varargout = __with_characters__ (name, result, args)
  % Call one of Octave's functions with characters for strings. `result` is what it gives:
  % "plain" data, "text" that becomes a string, or the "array" of strings rearranged.
  is_string = cellfun ("isobject", args);
  first = args{1};
  args = __plain__ (args);
  % Octave would take the characters of a single text for the elements of a set or a list.
  takes_sets = any (strcmp (name, {"intersect", "ismember", "mustBeMember", "setdiff", "union"}));
  takes_list = strcmp (result, "array") || any (strcmp (name, {"issorted", "strjoin"}));
  if (takes_sets && any (is_string(1:min (end, 2))))
    for k = find (cellfun (@(arg) ischar (arg) && rows (arg) <= 1, args(1:min (end, 2))))
      args{k} = args(k);
    end
    is_string(1) = true;  % a string in either set makes the result one
  elseif (takes_list && is_string(1))
    args{1} = cellstr (first);
  end
  varargout = {};
  [varargout{1:nargout}] = feval (name, args{:});
  if (! strcmp (result, "plain") && (is_string(1) || any (strcmp (name, {"strrep", "fullfile"}))))
    for k = find (cellfun ("ischar", varargout) | cellfun (@iscellstr, varargout))
      varargout{k} = string (varargout{k});
    end
  end
end

function order = __compared__ (a, b)
  % Negative where a's text sorts before b's, and zero where they are equal.
  [a, b] = deal (__texts__ (a), __texts__ (b));
  if (isscalar (a) && isscalar (b) && strcmp (a{1}, b{1}))
    order = 0;
    return;
  end
  texts = [a(:); b(:)];
  [sorted, at] = sort (texts);
  rank(at) = cumsum (! strcmp (sorted, [{0}; sorted(1:end - 1)]));
  order = reshape (rank(1:numel (a)), size (a)) - reshape (rank(numel (a) + 1:end), size (b));
end

function args = __spread__ (args)
  % The arguments of a format, in which each string of an array is one.
  for k = fliplr (find (cellfun ("isobject", args)))
    args = [args(1:k - 1), cellstr(args{k})(:)', args(k + 1:end)];
  end
end

function text = __mat2str__ (~, x, varargin)
  % Octave 7 takes no text, and Octave 10 gives it in double quotes.
  if (ischar (x) && rows (x) <= 1)
    text = ["'" strrep(x, "'", "''") "'"];
  elseif (ischar (x) || isa (x, "string"))
    __unsupported__ ("mat2str of strings, or of several rows of text");
  else
    text = mat2str (x, __plain__ (varargin){:});
  end
end
