function outputs = __watch_drawing__ (name, count, args)
  % Note a plotting call, and give what the sandbox's own stand-in gives.
  global __watch_events__
  data = args;
  for k = find (cellfun (@are_handles, args))
    data{k} = as_noted (args{k});
  end
  if (strcmp (name, "set"))
    outputs = __pyported_graphics__ (name, count, args);
    note_scales (data);
    return;
  end
  outputs = {};
  axes_handle = 0;
  switch (name)
    case {"subplot", "axes", "nexttile"}
      if (! isempty (args) && are_handles (args{1}))
        axes_handle = args{1};
      else
        axes_handle = __pyported_graphics__ (name, 1, args){1};
      end
      outputs = __pyported_graphics__ ("gca", 1, {axes_handle});
    case "gca"
      outputs = __pyported_graphics__ ("gca", 1, {});
      axes_handle = outputs{1};
    case {"figure", "close", "clf", "tiledlayout", "yyaxis"}
      % Other axes are current now, so `gca` must give another handle.
      __pyported_graphics__ ("gca", 1, __pyported_graphics__ ("newplot", 1, {}));
  end
  number = current_figure (name, args);
  if (any (strcmp (name, {"figure", "gcf"})))
    args = [{number}, args];
  end
  if (count && isempty (outputs))
    outputs = __pyported_graphics__ (name, count, args);
  end
  outputs = outputs(1:count);
  __watch_events__{end + 1} = {name, __watch_plain__(data, false), as_noted(axes_handle)};
  if (axes_handle)
    note_scales ([{as_noted(axes_handle)}, data]);
  end
end

function note_scales (args)
  % Of a handle and its properties, only the scales are graded.
  global __watch_events__
  for k = find (strncmpi (args(1:end - 1), "xsc", 3) | strncmpi (args(1:end - 1), "ysc", 3))
    __watch_events__{end + 1} = {"set", __watch_plain__(args([1, k, k + 1]), false), 0};
  end
end

function yes = are_handles (value)
  % Of axes and what they hold. A figure is known by its number.
  yes = (isa (value, "double") && isreal (value) && ! isempty (value) && value(1) < 0
         && ishghandle (value(1)) && all (ishghandle (value(:))));
end

function noted = as_noted (handle)
  % The sandbox's handle as a number that the reader of the events can tell from data.
  noted = GRAPHICS_HANDLE + handle * HANDLE_STEP;
end

function number = current_figure (name, args)
  % Its number after this call. The sandbox alone calls every figure 1.
  global __watch_events__
  persistent figures = [];  % the current one is last
  if (isempty (__watch_events__))
    figures = [];
  end
  named = [];
  if (! isempty (args) && isnumeric (args{1}) && any (strcmp (name, {"figure", "close"})))
    named = args{1}(:)';
  end
  if (strcmp (name, "figure"))
    chosen = [named, find(! any ((1:numel (figures) + 1) == figures(:), 1))](1);
    figures = [figures(figures != chosen), chosen];
  elseif (! strcmp (name, "close"))
    figures = merge (isempty (figures), 1, figures);
  elseif (any (cellfun ("ischar", args)))
    figures = [];
  elseif (isempty (named))
    figures = figures(1:end - 1);
  else
    figures(ismember (figures, named)) = [];
  end
  number = [1, figures](end);
end
