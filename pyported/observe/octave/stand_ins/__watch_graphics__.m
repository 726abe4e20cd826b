function outputs = __watch_graphics__ (name, count, args)
  % Note a graphics call, the lines that led to it, innermost first, and the handle that it gives.
  global __watch_events__
  handle = GRAPHICS_HANDLE - numel (__watch_events__) * HANDLE_STEP;
  stack = dbstack (2);
  if (strcmp (name, "spy") && ! isempty (args) && ! ischar (args{1}))
    [down, across] = find (args{1});  % in full, a sparse matrix may not fit in memory
    args = {down(:), across(:)};
  end
  if (strcmp (name, "imshow") && ! isempty (args) && ischar (args{1}))
    args{1} = imread (args{1});
  end
  if (strncmp (name, "tri", 3) && numel (args) > 2 && ! isscalar (args{1}))
    args{2}(args{1});  % as in Octave, an index past the points is an error
  end
  places = [stack.line; stack.column];
  __watch_log__ ("graphics", name, __watch_plain__ (args, false), {stack.file; stack.name}, places, handle);
  outputs = num2cell (handle * ones (1, count));
  if (count && strcmp (name, "plotyy"))
    outputs{1}(2) = __watch_graphics__ ("right side", 1, {}){1};
  elseif (count && strncmp (name, "pie", 3))
    outputs{1} = repmat (handle, 1, 2 * numel (args{1}));  % each slice, and its label
  elseif (count == 1 && regexp (name, "^(area|barh?|line|loglog|plot|semilog.)$"))
    outputs{1} = repmat (handle, series_count (name, args), 1);
  end
end

function count = series_count (name, args)
  % Octave gives a handle for each.
  is_handle = @(arg) isnumeric (arg) && isscalar (arg) && abs (arg - GRAPHICS_HANDLE) < 1;
  args = args(! cellfun (is_handle, args));
  try
    count = numel (__pyported_graphics__ (name, 1, args){1});
  catch
    count = 1;
  end
end
