function numbers = __watch_random__ (numbers, generator, bounds = [0, 0])
  global __watch_draws__ __watch_searching__
  if (iscell (__watch_draws__) && ! any (__watch_searching__))  % a traced run keeps none
    distribution = [numel(numbers), find(strcmp (generator, GENERATORS)) - 1, double(bounds)];
    __watch_draws__(:, end + 1) = {double(numbers(:)); distribution};
  end
end
