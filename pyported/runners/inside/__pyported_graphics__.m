function outputs = __pyported_graphics__ (name, count, args)
  % The outputs of a plotting call. Nothing is drawn, but handles keep their properties.
  switch (name)
    case {"get", "__get__"}
      outputs = {get_properties(args{:})};
    case "set"
      set_properties (args{:});
      outputs = cell (1, count);
    case "ishghandle"
      outputs = {is_handle(args{1})};
    case "ishold"
      outputs = {false};
    case {"gcf", "figure"}
      outputs = {1};
      if (! isempty (args) && isnumeric (args{1}))
        outputs = args(1);
      end
      set_properties (outputs{1}, "type", "figure", named_values (args){:});
    case "gca"
      outputs = {current_axes(args{:})};
    case "axis"
      if (! isempty (args) && isnumeric (args{end}) && numel (args{end}) >= 4)
        set_properties (current_axes (), "xlim", args{end}(1:2), "ylim", args{end}(3:4));
      end
      outputs = {[get_properties(current_axes (), {"xlim", "ylim"}){:}]};
    case "view"
      outputs = {[0, 90]};
      if (count == 2)
        outputs = {0, 90};
      end
    case "getframe"
      outputs = {struct("cdata", zeros (420, 560, 3, "uint8"), "colormap", [])};
    case "graphics_toolkit"
      outputs = {"gnuplot"};
    case {"contour", "contourf", "contour3"}
      numbers = args(cumprod (cellfun ("isnumeric", args)) == 1);
      if (is_handle (numbers{1}))
        numbers(1) = [];
      end
      outputs = {contourc(numbers{:}), new_handles(1, "hggroup", args)};
    case "plotyy"
      outputs = {new_handles(2, "axes", {})', new_handles(1, "line", {}), new_handles(1, "line", {})};
    otherwise
      if (count == 2 && any (strcmp (name, {"stairs", "bar", "barh", "fplot", "hist"})))
        outputs = computed_by_octave (name, args);
      elseif (! isempty (default_value (axes_property (name))) || any (strfind (name, "ticklabels")))
        outputs = {axes_setting(axes_property (name), args)};
      else
        outputs = drawn (name, count, args);
      end
  end
  outputs(count+1:end) = [];
  outputs(end+1:count) = {[]};
  if (count == 0 && any (strcmp (name, {"get", "ishghandle"})))
    outputs = {[]};  % for `ans`
  end
end

function outputs = drawn (name, count, args)
  % One handle for each output. A call like `plot` gives one for each series, which holds its data.
  if (! any (strcmp (name, {"plot", "line", "semilogx", "semilogy", "loglog", "stairs", "stem", ...
                            "bar", "barh", "area", "scatter", "plot3", "errorbar"})))
    type = regexprep (name, {"^(subplot|newplot|nexttile)$", "^(title|.label)$"}, {"axes", "text"});
    if (strcmp (type, "text") && ! isempty (args))
      args = [{"string"}, args(find (cellfun ("ischar", args), 1)), args];
    end
    outputs = num2cell (new_handles (count, type, args))';
    return;
  end
  if (numel (args) > 1 && isscalar (args{1}) && is_handle (args{1}) && args{1} < 0)
    args(1) = [];
  end
  handles = [];
  rest = args;
  while (! isempty (rest) && ! ischar (rest{1}))
    paired = numel (rest) > 1 && ! ischar (rest{2}) && (isscalar (rest{1}) || ! isscalar (rest{2}));
    [x, y] = rest{[1, 1 + paired]};
    rest(1:1 + paired) = [];
    if (isvector (y) || (paired && isvector (x) && rows (y) != numel (x)))
      y = reshape (y.', [], max (1, rows (y) * ! isvector (y)));
    end
    if (! paired)
      x = 1:rows (y);
    end
    for series = y
      data = {"xdata", x(1:min (end, rows (y)))(:)', "ydata", series.'};
      handles(end+1, 1) = new_handles (1, "line", [args, data]);
    end
    if (! any (strcmp (name, {"plot", "semilogx", "semilogy", "loglog"})))
      break;
    elseif (numel (rest) > 1 && ischar (rest{1}) && numel (rest{1}) <= 4)
      rest(1) = [];  % a line style
    end
  end
  if (isempty (handles))
    handles = new_handles (1, "line", args);
  end
  outputs = {handles};
end

function outputs = computed_by_octave (name, args)
  % With two outputs these functions draw nothing, and give coordinates.
  folder = [__octave_config_info__("fcnfiledir") "/plot/draw"];
  addpath (folder);
  unwind_protect
    [outputs{1:2}] = feval (name, args{:});
  unwind_protect_cleanup
    addpath (folder, "-end");
  end_unwind_protect
end

function property = axes_property (name)
  % The property of the axes that a function such as `xticks` sets and reads.
  property = regexprep (name, {"^caxis$", "(tick|ticklabel)s$"}, {"clim", "$1"});
end

function value = axes_setting (property, args)
  if (! isempty (args) && ! ischar (args{end}) && ! isequal (is_handle (args{end}), true))
    set_properties (current_axes (), property, args{end});
  end
  value = get_properties (current_axes (), property);
end

function h = current_axes (chosen)
  persistent handle = new_handles (1, "axes", {});
  if (nargin)
    handle = chosen;
  end
  h = handle;
end

function handles = new_handles (count, type, args)
  % As in Octave, only figures have whole numbers, and no coordinate is likely to equal a handle.
  persistent made = 0;
  handles = -0.5772156649 - made - (1:count)';
  made += count;
  set_properties (handles, "type", type, named_values (args){:});
end

function pairs = named_values (args)
  % Each text among the arguments, with what follows it: it may be a property and its value.
  at = find (cellfun ("isclass", args(1:end-1), "char"))(:)';
  pairs = args([at; at + 1])(:)';
end

function yes = is_handle (h)
  yes = false (size (h));
  if (isnumeric (h) && isreal (h))
    yes = builtin ("ishghandle", h) | arrayfun (@(each) numfields (stored (each)) > 0, h);
  end
end

function set_properties (handles, varargin)
  for h = handles(:)'
    if (h == 0)
      try
        builtin ("set", 0, varargin{:});
      end
      continue;
    end
    known = stored (h);
    for k = 1:2:numel (varargin) - 1
      if (ischar (varargin{k}) && isrow (varargin{k}))
        known.(lower (varargin{k})) = varargin{k + 1};
      end
    end
    stored (h, known);
  end
end

function value = get_properties (h, name)
  if (isequal (h, 0))
    if (nargin == 1)
      value = builtin ("get", 0);
    else
      value = builtin ("get", 0, name);
    end
  elseif (nargin == 1)
    value = stored (h(1));
  elseif (iscell (name))
    value = cellfun (@(each) get_properties (h, each), name, "UniformOutput", false);
  elseif (isempty (h))
    value = [];
  elseif (! isscalar (h))
    value = arrayfun (@(each) get_properties (each, name), h(:), "UniformOutput", false);
  elseif (isfield (stored (h), lower (name)))
    value = stored (h).(lower (name));
  elseif (any (strcmpi (name, {"children", "parent", "title", "xlabel", "ylabel", "zlabel", ...
                               "currentaxes", "baseline"})))
    value = new_handles (1, lower (name), {});
    set_properties (h, name, value);
  else
    value = default_value (lower (name));
  end
end

function value = default_value (property)
  switch (property)
    case {"xlim", "ylim", "zlim", "clim"}
      value = [0, 1];
    case {"xtick", "ytick", "ztick", "rtick", "thetatick"}
      value = 0:0.2:1;
    case {"position", "outerposition", "paperposition", "extent"}
      value = [0.13, 0.11, 0.775, 0.815];
    case {"color", "facecolor", "edgecolor", "daspect", "pbaspect", "campos", "camtarget", "camup"}
      value = [1, 1, 1];
    case {"linewidth", "markersize", "fontsize", "colororderindex", "camva"}
      value = 1;
    case "colororder"
      value = builtin ("get", 0, "defaultaxescolororder");
    case "colormap"
      value = viridis (256);
    otherwise
      value = [];
  end
end

function known = stored (h, known)
  % The properties of a handle; with two arguments, these replace them.
  persistent objects = struct ();
  key = sprintf ("%.8f", h);
  if (nargin == 2)
    objects.(key) = known;
  else
    try
      known = objects.(key);  % `isfield` would copy every object
    catch
      known = struct ();
    end
  end
end
