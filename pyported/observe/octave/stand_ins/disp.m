function text = disp (value)
  % Text is noted as text. Numbers are noted as values, since Python lays them out in its own way.
  if (nargout)
    text = builtin ("disp", value);
  elseif (! ischar (value))
    __watch_log__ ("display", __watch_plain__ (value, true));
  elseif (ismatrix (value))
    for row = 1:rows (value)
      __watch_log__ ("print", [value(row, :) "\n"]);
    end
  end
end
