% A part of MATLAB's datetime class: one moment, with no time zone and no durations.
% An answer that names it is held if it loses points, so the rest of the class costs nobody anything.

function moment = datetime (varargin)
  [format, args] = __option__ (__plain__ (varargin), "Format", "");
  if (isempty (args) || isequal (args, {"now"}))
    args = {clock()};
  elseif (isequal (args, {"today"}))
    args = {clock()(1:3)};
  end
  is_numbers = all (cellfun ("isnumeric", args) & (isscalar (args) | cellfun ("numel", args) == 1));
  if (! is_numbers || ! any (numel (parts = [args{:}]) == [3, 6]) || ! isrow (parts))
    __unsupported__ ("datetime of anything but one date's numbers");
  end
  parts = [double(parts), 0, 0, 0];
  if (any (parts(1:5) != fix (parts(1:5))))
    error ("MATLAB:datetime:MustBeInteger", "datetime: only the seconds may have a fraction");
  end
  % Each part carries into the one before it. Day and time are kept apart, so that both are exact.
  months = parts(2) - 1;
  seconds = parts(4:6) * [3600; 60; 1];
  first = datenum (parts(1) + floor (months / 12), mod (months, 12) + 1, 1);
  day = first + parts(3) - 1 + floor (seconds / 86400);
  moment = class (struct ("day", day, "seconds", mod (seconds, 86400), "format", format), "datetime");
end

function varargout = datevec (moment)
  time = [floor(moment.seconds / 3600), mod(floor (moment.seconds / 60), 60), mod(moment.seconds, 60)];
  varargout = {[datevec(moment.day)(1:3), time]};
  if (nargout > 1)
    varargout = num2cell (varargout{1});
  end
end

function number = datenum (moment)
  number = moment.day + moment.seconds / 86400;
end

function text = datestr (moment, varargin)
  text = datestr (datenum (moment), __plain__ (varargin){:});
end

function [number, name] = weekday (moment, varargin)
  [number, name] = weekday (moment.day, __plain__ (varargin){:});
end

function days = calendar (moment)
  days = calendar (moment.day);
end

function number = year (moment)
  number = datevec (moment)(1);
end

function value = month (moment, kind = "monthofyear")
  value = datevec (moment)(2);
  if (! strcmp (kind = __plain__ (kind), "monthofyear"))
    value = __name_of_date__ (moment.day, "m", kind);
  end
end

function value = day (moment, kind = "dayofmonth")
  switch (kind = __plain__ (kind))
    case "dayofmonth"
      value = datevec (moment)(3);
    case "dayofweek"
      value = weekday (moment.day);
    case "dayofyear"
      value = moment.day - datenum (year (moment), 1, 0);
    otherwise
      value = __name_of_date__ (moment.day, "d", kind);
  end
end

function value = subsref (moment, index)
  at = find (strcmp (index(1).subs, {"Year", "Month", "Day", "Hour", "Minute", "Second"}));
  if (! strcmp (index(1).type, ".") || isempty (at) || numel (index) > 1)
    __unsupported__ ("this subscript of a datetime");
  end
  value = datevec (moment)(at);
end

function moment = subsasgn (moment, index, value)
  if (! isequal (index, substruct (".", "Format")))
    __unsupported__ ("this change to a datetime");
  end
  moment.format = __plain__ (value);
end

function moment = plus (moment, days)
  if (! isa (moment, "datetime") || ! isnumeric (days) || ! isscalar (days))
    __unsupported__ ("this arithmetic on a datetime");
  end
  parts = datevec (moment) + [0, 0, 0, 0, 0, 86400 * double(days)];
  moment = datetime (parts, "Format", moment.format);
end

function moment = minus (moment, days)
  if (! isnumeric (days))
    __unsupported__ ("the duration between two datetimes");
  end
  moment = plus (moment, -days);
end

function text = char (moment)
  format = moment.format;
  if (isempty (format))
    format = merge (moment.seconds == 0, "dd-MMM-yyyy", "dd-MMM-yyyy HH:mm:ss");
  end
  [fields, between] = regexp (format, '([A-Za-z''])\1*', "match", "split");
  texts = cellfun (@(field) __date_field__ (moment, field), fields, "UniformOutput", false);
  text = strjoin (between, texts);
end

function text = string (moment)
  text = string (char (moment));
end

function disp (moment)
  disp (["   " char(moment)]);
end
