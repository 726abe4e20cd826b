function __watch_section__ ()
  % Note the caller's variables. Their names go through a variable, or they would replace `ans`.
  evalin ("caller", "__watch_names__ = builtin ('who');");
  names = evalin ("caller", "__watch_names__");
  evalin ("caller", "builtin ('clear', '__watch_names__');");
  variables = struct ();
  for name = names(:)'
    if (! strncmp (name{1}, "__", 2))
      variables.(name{1}) = __watch_plain__ (evalin ("caller", name{1}), true);
    end
  end
  __watch_log__ ("section", variables);
end
