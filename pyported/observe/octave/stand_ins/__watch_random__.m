function numbers = __watch_random__ (numbers)
  global __watch_draws__ __watch_searching__
  if (! any (__watch_searching__))
    __watch_draws__{end + 1} = double (numbers(:));
  end
end
