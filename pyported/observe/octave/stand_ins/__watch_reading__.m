function outputs = __watch_reading__ (name, count, args)
  % Note the limits or ticks that the code reads from its axes, so that Python can be given them.
  outputs = __pyported_graphics__ (name, count, args);
  is_get = strcmp (name, "get");
  if (count && (! is_get || any (strcmpi (args{end}, {"xlim", "ylim", "xtick", "ytick"}))))
    __watch_log__ ("reading", outputs{1});
  elseif (count && any (strcmpi (args{end}, {"title", "xlabel", "ylabel"})))
    outputs = {GRAPHICS_HANDLE};
  end
end
