function __watch_section__ ()
  % Note the caller's variables.
  variables = struct ();
  for name = evalin ("caller", "builtin ('who')")(:)'
    if (! strncmp (name{1}, "__", 2))
      variables.(name{1}) = __watch_plain__ (evalin ("caller", name{1}), true);
    end
  end
  __watch_log__ ("section", variables);
end
