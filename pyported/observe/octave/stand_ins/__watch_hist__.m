function outputs = __watch_hist__ (name, count, args)
  % A vector in a number of bins is noted as its values, and any other histogram as its bars.
  numbers = args(cumprod (! cellfun ("ischar", args)) == 1);
  is_plain = isvector (numbers{1}) && numel (numbers) < 3 && isscalar ([numbers(2:end), {10}]{1});
  if (count)
    outputs = __pyported_graphics__ ("hist", 2, numbers)(1:count);
  elseif (is_plain)
    outputs = __watch_graphics__ ("hist", 0, args);
  else
    outputs = __watch_graphics__ ("bar", 0, fliplr (__pyported_graphics__ ("hist", 2, numbers)));
  end
end
