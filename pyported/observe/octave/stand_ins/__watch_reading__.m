function outputs = __watch_reading__ (name, count, args)
  % Note the limits or ticks that the code reads from its axes, so that Python can be given them.
  if (strcmp (name, "ginput"))
    outputs = clicks (count, [args, {3}]{1});
    return;
  end
  outputs = __pyported_graphics__ (name, count, args);
  is_get = strcmp (name, "get");
  if (count && (! is_get || any (strcmpi (args{end}, {"xlim", "ylim", "xtick", "ytick"}))))
    __watch_log__ ("reading", outputs{1});
  elseif (count && any (strcmpi (args{end}, {"title", "xlabel", "ylabel"})))
    outputs = {GRAPHICS_HANDLE};
  end
end

function outputs = clicks (count, number)
  % Made-up points, which differ from call to call.
  global __watch_events__
  turns = (1:number)' + numel (__watch_events__);
  points = [1 + mod(turns * 0.618, 1), 1 + mod(turns * 0.414, 1)] + (1:number)' - 1;
  __watch_log__ ("reading", points);
  outputs = {points};
  if (count > 1)
    outputs = {points(:, 1), points(:, 2), ones(number, 1)}(1:count);
  end
end
