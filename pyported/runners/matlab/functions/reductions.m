% MATLAB's forms of functions that Octave also has. Rewritten calls reach them by library.ROUTED.

function varargout = __reduce__ (name, x, varargin)
  % sum, prod, mean, median, mode, any, all, var, std, max, min and bounds.
  if (nargin == 3 && strcmp (varargin{1}, "all") && any (strcmp (name, {"sum", "any", "all"})))
    varargout = {feval(name, x(:))};  % loops call this form, so it is kept quick
    return;
  end
  args = __plain__ (varargin);
  [over_all, args] = __flag__ (args, "all");
  [omits, args] = __flag__ (args, "omitnan", "omitmissing");
  [includes, args] = __flag__ (args, "includenan", "includemissing");
  [linear, args] = __flag__ (args, "linear");
  [native, args] = __flag__ (args, "native");
  [in_double, args] = __flag__ (args, "double");
  [~, args] = __flag__ (args, "default");
  if (any (cellfun ("ischar", args)) || ! (isnumeric (x) || islogical (x) || ischar (x)))
    [varargout{1:nargout}] = feval (name, x, varargin{:});  % Octave has options of its own
    return;
  elseif (ischar (x) || in_double)
    x = double (x);
  end
  is_extreme = any (strcmp (name, {"max", "min"}));
  second = [];  % the weights of var and std, or the other array of max and min
  if (any (strcmp (name, {"max", "min", "var", "std"})) && ! isempty (args))
    [second, args] = deal (args{1}, args(2:end));
    if (is_extreme && isempty (args) && ! (size_equal (second, []) && nargin > 3))
      if (over_all)
        error ("%s: 'all' needs [] as the second argument", name);
      end
      varargout = {feval(name, x, second)};
      varargout{1}(includes & (isnan (x) | isnan (second))) = NaN;
      return;
    end
  end
  if (over_all && nargin == 3 && any (strcmp (name, {"max", "min", "var", "std"})))
    error ("%s: 'all' is the third argument, as in %s(X, [], 'all')", name, name);
  elseif (numel (args) + over_all > 1 || (is_extreme && ! isempty (second)))
    error ("%s: too many arguments, or a second array together with a dimension", name);
  elseif (! isempty (args))
    dims = args{1};
  elseif (over_all || (size_equal (x, []) && ! is_extreme))
    dims = 1:ndims (x);
  else
    dims = __first_dimension__ (x);
  end
  if (isempty (dims) || any (dims < 1 | dims != fix (dims)) || numel (unique (dims)) < numel (dims))
    error ("%s: DIM must be a positive integer, or a vector of different ones", name);
  end

  % Bring the dimensions to the front, so that each slice is one column of a matrix.
  shape = size (x);
  shape(end + 1:max (dims)) = 1;
  dims = sort (dims(:)');
  others = setdiff (1:numel (shape), dims);
  columns_of = @(array) reshape (permute (array, [dims, others]), prod (shape(dims)), prod (shape(others)));
  slices = columns_of (x);
  count = max (nargout, 1);
  if (is_extreme)
    [values, at] = feval (name, slices, [], 1);
    if (includes && ! isempty (slices))
      [has_nan, first_nan] = max (isnan (slices), [], 1);
      [values(has_nan), at(has_nan)] = deal (NaN, first_nan(has_nan));
    end
    if ((linear || over_all) && ! isempty (slices))
      places = columns_of (reshape (1:numel (x), size (x)));
      at = places(at + rows (slices) * (0:columns (slices) - 1));
    end
    varargout = {values, at}(1:count);
  elseif (strcmp (name, "bounds"))
    flag = {"omitnan", "includenan"}{1 + includes};
    varargout = {__reduce__("min", slices, [], 1, flag), __reduce__("max", slices, [], 1, flag)};
  elseif (omits && any (isnan (slices(:))))
    parts = cell (count, columns (slices));
    for k = 1:columns (slices)
      kept = ! isnan (slices(:, k));
      weights = second;
      if (numel (weights) > 1)
        weights = weights(kept);
      end
      [parts{:, k}] = __reduce_columns__ (name, slices(kept, k), weights);
    end
    varargout = cellfun (@(row) [row{:}], num2cell (parts, 2), "UniformOutput", false);
  else
    [varargout{1:count}] = __reduce_columns__ (name, slices, second);
  end
  if (native)
    varargout{1} = cast (varargout{1}, class (x));
  end
  if (rows (varargout{1}) == 1)
    shape(dims) = 1;
  else
    shape(dims) = 0;  % max and min of nothing
  end
  varargout = cellfun (@(y) reshape (y, shape), varargout, "UniformOutput", false);
end

function varargout = __reduce_columns__ (name, x, weights)
  n = rows (x);
  if (any (strcmp (name, {"sum", "prod", "any", "all"})))
    varargout = {feval(name, x, 1)};
  elseif (strcmp (name, "mean"))
    varargout = {sum(x, 1) / n};
  elseif (isempty (x))
    varargout = {NaN(1, columns (x)), zeros(1, columns (x)), cell(1, columns (x))};
  elseif (any (strcmp (name, {"median", "mode"})))
    [varargout{1:nargout}] = feval (name, x, 1);
  else
    if (! isfloat (x))
      x = double (x);
    end
    if (numel (weights) > 1)
      weights = weights(:) / sum (weights(:));
      centre = sum (weights .* x, 1);
      spread = sum (weights .* abs (x - centre) .^ 2, 1);
    elseif (isempty (weights) || any (weights == [0, 1]))
      centre = sum (x, 1) / n;
      spread = sumsq (x - centre, 1) / max (n - ! any (weights), 1);
    else
      error ("%s: the weight must be 0, 1 or a vector", name);
    end
    varargout = {merge(strcmp (name, "std"), sqrt (spread), spread), centre};
  end
end

function varargout = __cumulate__ (name, x, varargin)
  % cumsum, cumprod, cummax and cummin.
  args = __plain__ (varargin);
  [backward, args] = __flag__ (args, "reverse");
  [omits, args] = __flag__ (args, "omitnan", "omitmissing");
  [includes, args] = __flag__ (args, "includenan", "includemissing");
  [~, args] = __flag__ (args, "forward");
  __no_other_options__ (name, args);
  dim = [args, {__first_dimension__(x)}]{1};
  if (ischar (x))
    x = double (x);
  end
  if (backward)
    x = flip (x, dim);
  end
  if (omits && any (strcmp (name, {"cumsum", "cumprod"})))
    x(isnan (x)) = strcmp (name, "cumprod");
  end
  [varargout{1:nargout}] = feval (name, x, dim);
  if (includes && isfloat (x))
    varargout{1}(cumsum (isnan (x), dim) > 0) = NaN;
  end
  if (backward)
    varargout{1} = flip (varargout{1}, dim);
  end
end

function y = __moving__ (name, x, window, varargin)
  % movsum, movprod, movmean, movmedian, movmax, movmin, movvar and movstd.
  args = __plain__ (varargin);
  [ends, args] = __option__ (args, "Endpoints", "shrink");
  [omits, args] = __flag__ (args, "omitnan", "omitmissing");
  [includes, args] = __flag__ (args, "includenan", "includemissing");
  known_ends = ! ischar (ends) || any (strcmpi (ends, {"shrink", "discard", "fill"}));
  if (! known_ends || any (cellfun ("ischar", args)))
    y = feval (name, x, window, varargin{:});  % Octave has options of its own
    return;
  end
  second = {};
  if (any (strcmp (name, {"movmax", "movmin"})))
    second = {[]};
  elseif (any (strcmp (name, {"movvar", "movstd"})))
    second = [args, {0}](1);
    args = args(2:end);
  end
  if (any (window != fix (window)))
    __unsupported__ ([name " with a fractional window"]);
  elseif (isscalar (window) && window >= 1)
    window = [floor(window / 2), ceil(window / 2) - 1];
  elseif (numel (window) != 2 || any (window < 0))
    error ("%s: the window must be a positive integer, or two that are not negative", name);
  end
  flags = {"omitnan", "includenan"}([omits, includes]);
  reduce = @(part) __reduce__ (name(4:end), part, second{:}, 1, flags{:});
  dim = [args, {__first_dimension__(x)}]{1};
  y = __along__ (x, dim, @(slices) __slide__ (slices, double (window), ends, reduce));
end

function y = __slide__ (x, window, ends, reduce)
  if (strcmpi (ends, "fill"))
    ends = NaN;
  end
  if (! ischar (ends))
    x = [repmat(ends, window(1), columns (x)); x; repmat(ends, window(2), columns (x))];
  end
  n = rows (x);
  inner = 1 + window(1):n - window(2);
  % Each whole window is a column, so one reduction does them all.
  y = reduce (reshape (x((-window(1):window(2))' + inner, :), sum (window) + 1, []));
  y = reshape (y, numel (inner), columns (x));
  if (strcmpi (ends, "shrink"))
    whole = y;
    y = resize (y, n, columns (x));
    y(inner, :) = whole;
    for k = setdiff (1:n, inner)
      y(k, :) = reduce (x(max (k - window(1), 1):min (k + window(2), n), :));
    end
  end
end

function y = __round__ (~, x, varargin)
  args = __plain__ (varargin);
  [significant, args] = __flag__ (args, "significant");
  [~, args] = __flag__ (args, "decimals");
  __no_other_options__ ("round", args);
  if (isempty (args))
    y = round (x);
    return;
  end
  digits = double (args{1}) + zeros (size (x));
  if (significant)
    digits -= floor (log10 (abs (x))) + 1;
  end
  scale = 10 .^ abs (digits);
  y = merge (digits >= 0, round (x .* scale) ./ scale, round (x ./ scale) .* scale);
  y(! isfinite (y)) = x(! isfinite (y));
end

function c = __cov__ (~, x, varargin)
  % With two arrays, the 2x2 matrix that MATLAB and Octave 9 give.
  args = __plain__ (varargin);
  [omits, args] = __flag__ (args, "omitrows");
  [~, args] = __flag__ (args, "includenan");
  if (any (cellfun ("ischar", args)))
    c = cov (x, varargin{:});
    return;
  end
  weight = 0;
  if (! isempty (args) && isscalar (args{end}) && any (args{end} == [0, 1]))
    [weight, args] = deal (args{end}, args(1:end - 1));
  end
  if (! isempty (args))
    if (numel (args) > 1 || numel (x) != numel (args{1}))
      error ("cov: X and Y must have the same number of observations");
    end
    x = [x(:), args{1}(:)];
  elseif (isvector (x) || size_equal (x, []))
    x = x(:);
  end
  x = x(! (omits & any (isnan (x), 2)), :);
  c = __covariance__ (x, x, weight);
end

function c = __older_cov__ (x, varargin)
  % With two arrays, the covariances between their columns, as Octave 7 gives.
  if (isempty (varargin) || (isscalar (varargin{1}) && nargin == 2) || ischar (varargin{end}))
    c = __cov__ ("cov", x, varargin{:});
    return;
  end
  y = varargin{1};
  if (isrow (x))
    x = x.';
  end
  if (isrow (y))
    y = y.';
  end
  if (rows (x) != rows (y))
    error ("cov: X and Y must have the same number of observations");
  end
  c = __covariance__ (x, y, [varargin(2:end), {0}]{1});
end

function c = __covariance__ (x, y, weight)
  n = rows (x);
  c = (x - sum (x, 1) / n)' * (y - sum (y, 1) / n) / max (n - 1 + weight, min (n, 1));
end

function y = __on_codes__ (name, varargin)
  % diff, dot, mod and rem, which in MATLAB take characters and logicals as numbers.
  for k = find (cellfun ("ischar", varargin) | cellfun ("islogical", varargin))
    varargin{k} = double (varargin{k});
  end
  y = feval (name, varargin{:});
end

function [sorted, order] = __sortrows__ (~, x, varargin)
  args = __plain__ (varargin);
  signs = 1;
  if (! isempty (args) && (ischar (args{end}) || iscellstr (args{end})))
    directions = cellstr (args{end});
    __no_other_options__ ("sortrows", setdiff (directions, {"ascend", "descend"}));
    [signs, args] = deal (1 - 2 * strcmp (directions, "descend"), args(1:end - 1));
    args = {abs([args, {1:columns(x)}]{1}(:)) .* signs(:)};
  end
  [sorted, order] = sortrows (x, args{:});
end

function [values, first, back] = __unique__ (~, x, varargin)
  % Octave 7 gives no third output with "stable", and gives rows where MATLAB gives columns.
  [stable, args] = __flag__ (__plain__ (varargin), "stable");
  [values, first, back] = unique (x, args{:});
  if (stable)
    [first, order] = sort (first);
    [~, rank] = sort (order);
    back = rank(back);
    if (__flag__ (args, "rows"))
      values = values(order, :);
    else
      values = values(order);
    end
  end
  [first, back] = deal (first(:), back(:));
end
