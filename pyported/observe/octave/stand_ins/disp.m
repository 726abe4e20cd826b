function text = disp (value)
  % Only text is noted: Python lays numbers out in its own way.
  if (nargout)
    text = builtin ("disp", value);
  elseif (ischar (value) && rows (value) == 1)
    __watch_log__ ("print", [value "\n"]);
  end
end
