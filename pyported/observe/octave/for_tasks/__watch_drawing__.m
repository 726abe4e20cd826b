function outputs = __watch_drawing__ (name, count, args)
  % Note a plotting call, and give what the sandbox's own stand-in gives.
  global __watch_events__
  data = args;
  if (numel (args) > 1 && isscalar (args{1}) && ishghandle (args{1}) && mod (args{1}, 1))
    data(1) = [];  % the axes to draw on
  end
  __watch_events__{end + 1} = {name, __watch_plain__(data, false)};
  outputs = {};
  if (count)
    outputs = __pyported_graphics__ (name, count, args);
  end
end
