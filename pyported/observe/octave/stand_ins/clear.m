function clear (varargin)
  % Clears the caller's variables, but never the globals in which a run is noted. The script of a
  % task loses neither the variables that it was given nor those that are graded.
  names = "";
  everything = {"all", "-all", "-a", "variables", "global", "-global", "-g"};
  if (nargin && any (strcmp (varargin{1}, {"global", "-global", "-g"})))
    globals = builtin ("who", "global", varargin{2:end});
    globals(strncmp (globals, "__", 2)) = [];
    if (isempty (globals))
      return;
    end
    names = sprintf (", '%s'", "-global", globals{:});
  elseif (nargin && ! any (cellfun (@(word) any (strcmp (word, everything)), varargin)))
    names = sprintf (", '%s'", varargin{:});
  end
  code = ["builtin ('clear'" names ");"];
  if (evalin ("caller", "exist ('__watch_script_name__', 'var')"))
    code = ["__watch_workspace__ ('keep'); " code " __watch_workspace__ ('give');"];
    code = [code " __watch_script_name__ = '';"];
  end
  evalin ("caller", code);
end
