function outputs = __watch_solver__ (name, sort, count, args)
  % Run a solver, and note its tolerance, its answer and samples of the function that it was given.
  global __watch_searching__ __watch_tolerance__
  [outer, outer_tolerance] = deal (__watch_searching__, __watch_tolerance__);
  [__watch_searching__, __watch_tolerance__] = deal (true, 0);
  tolerance = tolerance_of (name, args);
  details = {};
  if (strncmp (name, "lsq", 3) && ! exist (name))
    __pyported_packages__ ("optim");  % nothing else sees that the code needs it
  end
  solver = str2func (name);  % feval would be that of an inline object among the arguments
  unwind_protect
    if (count || ! strcmp (sort, "ode") || strcmp (name, "lsode"))
      [outputs{1:max (count, 1)}] = solver (args{:});
    else
      outputs = {};
      solver (args{:});  % it only draws
    end
    if (count == 1 && strcmp (sort, "ode") && isstruct (outputs{1}))
      outputs{1}.slope = args{1};  % for deval
    end
    if (! any (outer) && ! isempty (outputs))
      try
        details = sampled (name, sort, args, outputs);
      end
    end
  unwind_protect_cleanup
    inner = __watch_tolerance__;
    __watch_tolerance__ = max ([outer_tolerance, inner, tolerance]);
    __watch_searching__ = outer;
  end_unwind_protect
  if (! isempty (details))
    __watch_log__ ("solution", name, tolerance, inner, details{:});
  end
end

function tolerance = tolerance_of (name, args)
  % Relative, then absolute.
  switch (name)
    case {"ode45", "ode113", "ode23", "ode23s", "ode15s"}
      tolerance = [option(args, "RelTol", 1e-3), option(args, "AbsTol", 1e-6)];
    case "lsode"
      tolerance = [lsode_options("relative tolerance"), max(lsode_options ("absolute tolerance"))];
    case "fzero"
      tolerance = [eps, option(args, "TolX", eps)];
    case {"fsolve", "lsqcurvefit", "lsqnonlin"}
      tolerance = max (option (args, "TolX", 1e-6), option (args, "TolFun", 1e-6)) * [1, 1];
    case {"fminbnd", "fminsearch"}
      tolerance = option (args, "TolX", 1e-4) * [1, 1];
    case {"quadl", "quadv", "dblquad", "triplequad"}
      tolerance = [1e-6, 1e-6];
    otherwise
      tolerance = [option(args, "RelTol", 1e-6), option(args, "AbsTol", 1e-10)];
  end
  if (strncmp (name, "quad", 4) && ! strcmp (name, "quad2d") && numel (args) > 3 && isnumeric (args{4}))
    tolerance = max ([args{4}(:); 0]) * [1, 1];
  end
end

function value = option (args, name, value)
  % From a struct or a name-value pair among the arguments. `value` is the default.
  for k = 2:numel (args)
    if (isstruct (args{k}) && isfield (args{k}, name) && ! isempty (args{k}.(name)))
      value = args{k}.(name);
    elseif (ischar (args{k}) && strcmpi (args{k}, name) && k < numel (args))
      value = args{k + 1};
    end
  end
  if (isnumeric (value))
    value = max (value(:));
  end
end

function details = sampled (name, sort, args, answer)
  % The points, the function's values there, and the answer.
  switch (sort)
    case "integral"
      details = along_limits (name, args, answer{1});
    case "ode"
      details = along_solution (name, args, answer);
    otherwise
      details = along_search (name, args, answer{1});
  end
end

function details = along_limits (name, args, answer)
  % After the integrand's values come the limits of each variable.
  count = 1 + any (strcmp (name, {"integral2", "dblquad", "quad2d"})) ...
          + 2 * any (strcmp (name, {"integral3", "triplequad"}));
  points = values = [];
  try
    for shares = mod ((1:16) .* [0.618; 0.414; 0.732](1:count), 1)
      point = limits = {};
      for k = 1:count
        for limit = args(2 * k:2 * k + 1)
          if (is_function_handle (limit{1}))
            limit = {limit{1}(point{:})};
          end
          limits(end + 1) = double (limit{1});
        end
        point{k} = between (limits{end - 1:end}, shares(k));
      end
      values(end + 1, :) = [feval(args{1}, point{:}).'(:); [limits{:}].'];
      points(end + 1, :) = [point{:}];
    end
  catch
    points = values = [];  % the integrand is a formula in text, or takes further arguments
  end
  details = {points, values, {answer}};
end

function x = between (low, high, share)
  x = low + share * (high - low);
  if (! isfinite (x))
    x = tan (between (atan (low), atan (high), share));
  end
end

function details = along_search (name, args, answer)
  % From the start to the answer, which comes last.
  [f, start] = args{1:2};
  extra = args(4:end * strcmp (name, "fminsearch"));
  if (strcmp (name, "lsqcurvefit"))
    f = @(parameters) feval (args{1}, parameters, args{3}) - args{4};
  elseif (any (strcmp (name, {"fzero", "fminbnd"})))
    start = start(1) + (answer - start(1)) * strcmp (name, "fminbnd") / 2;
  end
  points = values = [];
  for share = (8:-1:0) / 8
    point = answer + share * (reshape (start, size (answer)) - answer);
    value = feval (f, point, extra{:})(:);
    if (! share || (isreal (value) && all (isfinite (value))))
      points(end + 1, :) = point(:);
      values(end + 1, :) = value;
    end
  end
  details = {points, values, {answer}};
end

function details = along_solution (name, args, answer)
  f = args{1};
  if (strcmp (name, "lsode"))
    [answer, f, args] = deal ({args{3}(:), answer{1}}, @(t, y) feval (f, y, t), {});
  elseif (isstruct (answer{1}))
    answer = {answer{1}.x(:), answer{1}.y.'};
  end
  events = option (args, "Events", []);
  extra = args(4 + (numel (args) > 3 && isstruct (args{4})):end);
  points = [answer{1:2}](unique (round (linspace (1, numel (answer{1}), 200))), :);
  values = [];
  for point = points.'
    row = feval (f, real (point(1)), point(2:end), extra{:})(:);
    if (! isempty (events))
      [value, stops, direction] = feval (events, real (point(1)), point(2:end), extra{:});
      row = [row; value(:); (stops(:) != 0) + 0 * value(:); direction(:) + 0 * value(:)];
    end
    values(end + 1, :) = row;
  end
  details = {points, values, answer};
end
