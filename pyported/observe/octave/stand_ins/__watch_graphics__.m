function outputs = __watch_graphics__ (name, count, args)
  % Note a graphics call, the lines that led to it, innermost first, and the handle that it gives.
  global __watch_events__
  handle = GRAPHICS_HANDLE - numel (__watch_events__) * HANDLE_STEP;
  stack = dbstack (2);
  if (strcmp (name, "spy") && ! isempty (args) && ! ischar (args{1}))
    [down, across] = find (args{1});  % in full, a sparse matrix may not fit in memory
    args = {down(:), across(:)};
  end
  places = [stack.line; stack.column];
  __watch_log__ ("graphics", name, __watch_plain__ (args, false), {stack.file}, places, handle);
  outputs = num2cell (handle * ones (1, count));
end
