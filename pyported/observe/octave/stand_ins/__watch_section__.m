function __watch_section__ ()
  % Note the caller's variables. Each evalin is asked for a value, so that none sets `ans`.
  variables = struct ();
  names = evalin ("caller", "builtin ('who');");
  for name = names(:)'
    if (! strncmp (name{1}, "__", 2))
      value = evalin ("caller", [name{1} ";"]);
      variables.(name{1}) = __watch_plain__ (value, true);
    end
  end
  __watch_log__ ("section", variables);
end
