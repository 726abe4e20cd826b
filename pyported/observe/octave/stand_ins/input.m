function value = input (prompt, as_text)
  % The next of the given answers. Without one, a request for text gets the Enter key.
  global __watch_answers__
  value = "";
  if (! isempty (__watch_answers__))
    value = __watch_answers__{1};
    __watch_answers__(1) = [];
    if (nargin < 2)
      value = evalin ("caller", value);
    end
  elseif (nargin < 2)
    error ("it asks for input (%s): give each answer with --answer", strtrim (prompt));
  end
end
