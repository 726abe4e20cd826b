function results = solve_problems(problems, gradient, seconds)
  % One row for each problem {cost name, x0, data}: final cost, info, least CPU time of the repeats.
  source(file_in_loadpath('problem_costs.m'));
  warning('off', 'all');
  options = optimset('GradObj', gradient, 'MaxIter', 400);
  results = zeros(numel(problems), 3);
  for k = 1:numel(problems)
    [name, x0, data] = problems{k}{:};
    if isempty(data)
      cost = str2func(name);
    else
      [X, y, lambda] = data{:};
      cost = eval(['@(t) ' name '(t, X, y, lambda)']);
    end
    times = [];
    do
      started = cputime();
      try
        [~, fval, info] = fminunc(cost, x0, options);
      catch
        [fval, info] = deal(Inf, NaN);  % Octave's Hessian update can break down
      end
      times(end + 1) = cputime() - started;
    until sum(times) >= seconds && numel(times) > (seconds > 0)
    results(k, :) = [fval, info, min(times)];
  end
end
