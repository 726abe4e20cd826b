function value = input (prompt, as_text)
  % The next of the case's typed answers.
  global __watch_answers__
  if (isempty (__watch_answers__))
    error ("NO_MORE_ANSWERS");
  end
  puts ("END_OF_PROMPT");
  value = __watch_answers__{1};
  __watch_answers__(1) = [];
  if (nargin < 2)
    value = evalin ("caller", value);
  end
end
