function __watch_workspace__ (action)
  % In the caller's workspace, "keep" notes the wanted variables, and "give" sets any given one
  % that is missing.
  global __watch_variables__
  if (isempty (__watch_variables__))
    return;
  end
  present = evalin ("caller", "builtin ('who')");
  if (strcmp (action, "keep"))
    for name = __watch_variables__.wanted
      if (any (strcmp (name{1}, present)))
        __watch_variables__.kept.(name{1}) = evalin ("caller", name{1});
      end
    end
  else
    for [value, name] = __watch_variables__.given
      if (! any (strcmp (name, present)))
        assignin ("caller", name, value);
      end
    end
  end
end
