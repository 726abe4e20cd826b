function numbers = randperm (count, kept = count)
  % The whole permutation is noted, as NumPy draws all of it.
  numbers = __watch_random__ (builtin ("randperm", count), "randperm", [1, double(count)])(1:kept);
end
