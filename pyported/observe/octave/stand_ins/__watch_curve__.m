function outputs = __watch_curve__ (name, count, args)
  % Note the plot of a function as a line, or a surface, through evenly spaced points.
  is_easy = strncmp (name, "ez", 2);
  functions = {as_function(args{1})};
  args(1) = [];
  while (! isempty (args) && (is_function (args{1}) || (is_easy && ischar (args{1}))))
    functions{end + 1} = as_function (args{1});
    args(1) = [];
  end
  limits = merge (is_easy, [-2 * pi * ! any(strcmp (name, {"ezplot3", "ezpolar"})), 2 * pi], [-5, 5]);
  if (! isempty (args) && ! ischar (args{1}) && numel (args{1}) > 1)
    limits = double (args{1});
  end
  if (isempty (regexp (name, "plot|polar")) || has_two_variables (functions{1}))
    name = regexprep (name, "^.*plot$", "fimplicit");
    [x, y] = meshgrid (linspace (limits(1), limits(2), GRID_POINTS), ...
                       linspace (limits(end - 1), limits(end), GRID_POINTS));
    points = {x, y, arrayfun(@(a, b) double (functions{1} (a, b)), x, y)};
  else
    x = linspace (limits(1), limits(2), CURVE_POINTS)';
    points = cellfun (@(f) values_at (f, x), functions, "UniformOutput", false);
    if (isscalar (points))
      points = [{x}, points];
    end
  end
  outputs = __watch_graphics__ (name, count, points);
end

function yes = is_function (value)
  yes = is_function_handle (value) || isa (value, "inline");
end

function f = as_function (f)
  % `x` alone is a formula, and an equation stands for the difference of its sides.
  if (! ischar (f))
    return;
  elseif (f(1) != "@" && ! (isvarname (f) && ! strcmp (f, "x")))
    f = regexprep (f, "^([^=]+)=+(.+)$", "($1) - ($2)");
    names = regexp (f, '(?<![\w.])[A-Za-z]\w*+(?! *\()', "match");
    names = setdiff (names, {"Inf", "NaN", "e", "eps", "i", "inf", "j", "nan", "pi"});
    f = ["@(" strjoin(merge (isempty (names), {"x"}, names), ", ") ") " f];
  end
  f = str2func (f);
end

function yes = has_two_variables (f)
  if (isa (f, "inline"))
    yes = numel (argnames (f)) == 2;
  else
    yes = ! isempty (regexp (func2str (f), '^@\(\w+, \w+\)', "once"));
  end
end

function values = values_at (f, x)
  values = cell2mat (arrayfun (@(at) f (at)(:).', x, "UniformOutput", false));
end
