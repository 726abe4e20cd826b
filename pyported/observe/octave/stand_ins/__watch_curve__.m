function outputs = __watch_curve__ (name, count, args)
  % Note the plot of a function as a line through evenly spaced points.
  limits = merge (strcmp (name, "fplot"), [-5, 5], [-2 * pi, 2 * pi]);
  if (numel (args) > 1 && ! ischar (args{2}) && numel (args{2}) > 1)
    limits = double (args{2});
  end
  try
    curve = args{1};
    if (ischar (curve))
      curve = str2func (merge (isvarname (curve) && ! strcmp (curve, "x"), curve, ["@(x) " curve]));
    end
    x = linspace (limits(1), limits(2), CURVE_POINTS)';
    points = {x, cell2mat(arrayfun (@(at) curve (at)(:).', x, "UniformOutput", false))};
  catch problem
    if (! ischar (args{1}) && (! is_function_handle (args{1}) || nargin (args{1}) == 1))
      rethrow (problem);
    end
    points = {};  % an implicit curve, or a formula in another variable
  end
  outputs = __watch_graphics__ (name, count, points);
end
