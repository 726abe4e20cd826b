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
      end
    end
    outputs = cell(1, count);
    [outputs{:}] = feval(name, args{:});
    for position = 1:count
      results.(sprintf('call%d_%d', k, position)) = outputs{position};
    end
  end
end
