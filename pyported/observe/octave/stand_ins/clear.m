function clear (varargin)
  % Clears the caller's variables, but never the globals in which a run is noted.
  names = "";
  if (nargin && ! any (ismember (varargin, {"all", "-all", "-a", "global", "-global", "-g"})))
    names = sprintf (", '%s'", varargin{:});
  end
  evalin ("caller", ["builtin ('clear'" names ");"]);
end
