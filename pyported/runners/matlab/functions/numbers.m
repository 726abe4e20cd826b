% Numerical functions that MATLAB has and some supported Octave lacks.

function [values, at] = maxk (x, k, varargin)
  [values, at] = __first_sorted__ ("maxk", x, k, "descend", varargin);
end

function [values, at] = mink (x, k, varargin)
  [values, at] = __first_sorted__ ("mink", x, k, "ascend", varargin);
end

function [values, at] = __first_sorted__ (name, x, k, direction, args)
  __no_other_options__ (name, __plain__ (args));
  dim = [args, {__first_dimension__(x)}]{1};
  k = min (k, size (x, dim));
  at = __along__ (x, dim, @(slices) __order__ (slices, direction)(1:k, :));
  values = __along__ (x, dim, @(slices) __rows_at__ (slices, __order__ (slices, direction)(1:k, :)));
end

function order = __order__ (x, direction)
  % The order that sorts each column, with NaN last.
  [x, order] = sort (x, 1, direction);
  [~, nan_last] = sort (isnan (x), 1);
  order = __rows_at__ (order, nan_last);
end

function y = __rows_at__ (x, at)
  y = reshape (x(at + rows (x) * (0:columns (x) - 1)), size (at));
end

function bins = discretize (x, edges, varargin)
  [side, args] = __option__ (__plain__ (varargin), "IncludedEdge", "left");
  __no_other_options__ ("discretize", args);
  if (isscalar (edges))
    __unsupported__ ("discretize without edges");
  end
  if (strcmpi (side, "right"))
    bins = numel (edges) - lookup (-edges(end:-1:1), -x);
    bins(x == edges(1)) = 1;
  else
    bins = lookup (edges, x);
    bins(x == edges(end)) = numel (edges) - 1;
  end
  inside = x >= edges(1) & x <= edges(end);
  if (! isempty (args))
    bins(inside) = args{1}(bins(inside));
  end
  bins(! inside) = NaN;
end

function [counts, edges, bins] = histcounts (x, varargin)
  [scaling, args] = __option__ (__plain__ (varargin), "Normalization", "count");
  [~, args] = __flag__ (args, "BinEdges");
  __no_other_options__ ("histcounts", args);
  if (isempty (args) || isscalar (args{1}))
    __unsupported__ ("histcounts without edges");  % how MATLAB chooses them is not documented
  end
  edges = args{1}(:)';
  bins = discretize (x, edges);
  bins(isnan (bins)) = 0;
  counts = accumarray (bins(bins > 0)(:), 1, [numel(edges) - 1, 1])';
  switch (lower (scaling))
    case "count"
    case "probability"
      counts /= numel (x);
    case "countdensity"
      counts ./= diff (edges);
    case "pdf"
      counts ./= numel (x) * diff (edges);
    case "cumcount"
      counts = cumsum (counts);
    case "cdf"
      counts = cumsum (counts) / numel (x);
    otherwise
      __no_other_options__ ("histcounts", {scaling});
  end
end

function [y, centre, scale] = normalize (x, varargin)
  args = __plain__ (varargin);
  dim = __first_dimension__ (x);
  if (! isempty (args) && isnumeric (args{1}))
    [dim, args] = deal (args{1}, args(2:end));
  end
  method = [args, {"zscore"}]{1};
  over = @(name, varargin) __reduce__ (name, x, varargin{:}, dim, "omitnan");
  [centre, scale] = deal (0, 1);
  if (numel (args) > 2 || (numel (args) == 2 && (ischar (args{2}) || strcmp (method, "zscore"))))
    __unsupported__ ("normalize with these options");
  end
  switch (lower (method))
    case "zscore"
      [centre, scale] = deal (over ("mean"), over ("std", 0));
    case "center"
      centre = [args(2:end), {over("mean")}]{1};
    case "scale"
      scale = [args(2:end), {over("std", 0)}]{1};
    case "norm"
      scale = vecnorm (merge (isnan (x), 0, x), [args(2:end), {2}]{1}, dim);
    case "range"
      target = [args(2:end), {[0, 1]}]{1};
      scale = (over ("max", []) - over ("min", [])) / diff (target);
      scale(scale == 0) = 1;
      centre = over ("min", []) - target(1) * scale;
    otherwise
      __no_other_options__ ("normalize", {method});
  end
  y = (x - centre) ./ scale;
end

function [y, window] = smoothdata (x, varargin)
  [includes, args] = __flag__ (__plain__ (varargin), "includenan", "includemissing");
  [~, args] = __flag__ (args, "omitnan", "omitmissing");
  dim = __first_dimension__ (x);
  if (! isempty (args) && isnumeric (args{1}))
    [dim, args] = deal (args{1}, args(2:end));
  end
  % How MATLAB chooses a window is not documented.
  if (numel (args) != 2 || ! any (strcmpi (args{1}, {"movmean", "movmedian"})))
    __unsupported__ ("smoothdata without a moving mean or median and its window");
  elseif (! isfloat (x))
    x = double (x);
  end
  window = args{2};
  y = __moving__ (lower (args{1}), x, window, dim, merge (includes, "includenan", "omitnan"));
end

function y = rms (x, varargin)
  y = sqrt (__reduce__ ("mean", abs (x) .^ 2, varargin{:}));
end

function y = nanmean (x, varargin)
  y = __reduce__ ("mean", x, varargin{:}, "omitnan");
end

function y = nanmedian (x, varargin)
  y = __reduce__ ("median", x, varargin{:}, "omitnan");
end

function y = nanstd (x, varargin)
  y = __reduce__ ("std", x, varargin{:}, "omitnan");
end

function y = nanvar (x, varargin)
  y = __reduce__ ("var", x, varargin{:}, "omitnan");
end

function [total, count] = sumsqr (x)
  if (iscell (x))
    x = cell2mat (cellfun (@(part) part(:), x(:), "UniformOutput", false));
  end
  finite = x(isfinite (x));
  [total, count] = deal (sumsq (finite(:)), numel (finite));
end

function n = height (x)
  n = size (x, 1);
end

function n = width (x)
  n = size (x, 2);
end

function answer = allfinite (x)
  answer = all (isfinite (x(:)));
end

function answer = anynan (x)
  answer = any (isnan (x(:)));
end

function missing = ismissing (x, varargin)
  if (! isempty (varargin))
    __unsupported__ ("ismissing with an indicator");
  elseif (iscell (x))
    missing = cellfun (@(item) ischar (item) && isempty (item), x);
  elseif (isfloat (x))
    missing = isnan (x);
  else
    missing = false (size (x));
  end
end

function [x, removed] = rmmissing (x, varargin)
  __no_other_options__ ("rmmissing", __plain__ (varargin));
  if (isvector (x) && isempty (varargin))
    removed = ismissing (x);
    x(removed) = [];
  elseif (isequal (varargin, {2}))
    removed = any (ismissing (x), 1);
    x(:, removed) = [];
  else
    removed = any (ismissing (x), 2);
    x(removed, :) = [];
  end
end

function y = clip (x, low, high)
  y = min (max (x, low), high);
  y(isnan (x) & true (size (y))) = NaN;
end

function y = pagetranspose (x)
  y = permute (x, [2, 1, 3:ndims(x)]);
end

function y = shift (x, steps, varargin)
  % Octave 7 has this, and Octave 10 does not.
  y = circshift (x, steps, varargin{:});
end

function colours = parula (varargin)
  % Nothing is drawn, so any colour map will do.
  colours = viridis ([varargin, {256}]{1});
end

function helpwin (varargin)
  % There is no window to open.
end

function seconds = timeit (action, varargin)
  started = tic ();
  [outputs{1:[varargin, {0}]{1}}] = action ();
  seconds = toc (started);
end

function varargout = ode113 (slope, varargin)
  % Another method, held to the same tolerances.
  [varargout{1:max(nargout, 1)}] = __ode__ ("ode45", slope, varargin{:});
end

function varargout = __ode__ (name, slope, varargin)
  % A solution that comes as one struct keeps its equation, for deval.
  [varargout{1:nargout}] = str2func (name)(slope, varargin{:});
  if (nargout == 1)
    varargout{1}.slope = slope;
  end
end

function y = deval (solution, times, varargin)
  % Integrate from the step before each time, which is at least as accurate as interpolating.
  if (isstruct (times))
    [solution, times] = deal (times, solution);
  end
  if (! isfield (solution, "slope"))
    __unsupported__ ("deval of this solver's solution");
  elseif (any (times < min (solution.x) | times > max (solution.x)))
    error ("MATLAB:deval:SolOutsideInterval", "deval: a time is outside the solution's interval");
  end
  slope = @(t, y) feval (solution.slope, t, y)(:);
  steps = lookup (solution.x, times, "l");
  y = solution.y(:, steps);
  for k = 1:numel (times)
    t = solution.x(steps(k));
    h = (times(k) - t) / 4;
    for t = t + h * (0:3)
      k1 = slope (t, y(:, k));
      k2 = slope (t + h / 2, y(:, k) + h / 2 * k1);
      k3 = slope (t + h / 2, y(:, k) + h / 2 * k2);
      k4 = slope (t + h, y(:, k) + h * k3);
      y(:, k) += h / 6 * (k1 + 2 * k2 + 2 * k3 + k4);
    end
  end
  y = y([varargin, {":"}]{1}, :);
end

function options = optimoptions (solver, varargin)
  options = struct ();
  if (isstruct (solver))
    options = solver;
  end
  renamed = struct ("maxiterations", "MaxIter", "maxfunctionevaluations", "MaxFunEvals",
                    "optimalitytolerance", "TolFun", "functiontolerance", "TolFun",
                    "steptolerance", "TolX", "specifyobjectivegradient", "GradObj",
                    "finitedifferencetype", "FinDiffType");
  for pair = reshape (__plain__ (varargin), 2, [])
    [name, value] = pair{:};
    if (isfield (renamed, lower (name)))
      name = renamed.(lower (name));
    elseif (! any (strcmpi (name, [struct2cell(renamed); {"Display"; "Algorithm"; "TypicalX"}])))
      __no_other_options__ ("optimoptions", {name});
    end
    if (strcmp (name, "GradObj") && ! ischar (value))
      value = merge (logical (value), "on", "off");
    end
    options = optimset (options, name, value);
  end
end
