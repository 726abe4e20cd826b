function numbers = __watch_random__ (numbers, generator, bounds = [0, 0])
  global __watch_draws__ __watch_searching__
  if (iscell (__watch_draws__) && ! any (__watch_searching__))  % a traced run keeps none
    % Two items for each call. Only `{end + 1}` appends without copying the whole cell.
    __watch_draws__{end + 1} = double (numbers(:));
    __watch_draws__{end + 1} = [numel(numbers), find(strcmp (generator, GENERATORS)) - 1, bounds];
  end
end
