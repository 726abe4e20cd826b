function outputs = __watch_drawing__ (name, count, args)
  % Note a plotting call, and give what the sandbox's own stand-in gives.
  global __watch_events__
  data = args;
  takes_axes = numel (args) > 1 || (! isempty (args) && any (strcmp (name, {"cla", "hold", "subplot"})));
  if (takes_axes && isscalar (args{1}) && ishghandle (args{1}) && mod (args{1}, 1))
    data{1} = as_noted (args{1});
  end
  __watch_events__{end + 1} = {name, __watch_plain__(data, false), 0};
  outputs = {};
  if (count)
    outputs = __pyported_graphics__ (name, count, args);
    if (strcmp (name, "subplot"))
      __watch_events__{end}{3} = as_noted (outputs{1});
    end
  end
end

function noted = as_noted (handle)
  % The sandbox's handle as a number that the reader of the events can tell from data.
  noted = GRAPHICS_HANDLE + handle * HANDLE_STEP;
end
