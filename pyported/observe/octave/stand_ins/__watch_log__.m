function __watch_log__ (varargin)
  % Note one event. Nothing is noted along an optimizer's path, which Python will not follow.
  global __watch_events__ __watch_searching__
  if (! any (__watch_searching__))
    __watch_events__{end + 1} = varargin;
  end
end
