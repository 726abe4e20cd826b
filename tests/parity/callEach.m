function results = callEach(file, calls, count)
  % Call the function in file with each cell of arguments in calls, asking for count outputs.
  % One round trip through oct2py costs as much as a hundred of these calls.
  [folder, name] = fileparts(file);
  if ~strcmp(which(name), file)
    addpath(folder);
    clear(name);
  end
  assert(which(name), file);

  results = struct();
  for k = 1:numfields(calls)
    given = calls.(sprintf('call%d', k));
    args = cell(1, given.count);
    for position = 1:given.count
      args{position} = given.(sprintf('arg%d', position));
      if isfield(args{position}, 'handle')
        args{position} = eval(args{position}.handle);
      elseif isfield(args{position}, 'bytes')
        args{position} = char(args{position}.bytes(:)');
      end
    end
    outputs = cell(1, count);
    try
      [outputs{:}] = feval(name, args{:});
    catch failure
      % oct2py cannot format an error with a deep stack, so the message travels as a value.
      results.error = sprintf('call %d: %s', k, failure.message);
      return;
    end
    for position = 1:count
      results.(sprintf('call%d_%d', k, position)) = outputs{position};
    end
  end
end
