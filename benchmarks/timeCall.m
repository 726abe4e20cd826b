function timeCall(file)
  % Print the seconds that the call described in file takes: the best of several batches.
  call = load(file);
  args = call.args;
  for k = find(call.copies(:)' > 1)
    args{k} = repmat(args{k}, call.copies(k), 1);
  end
  for k = find(cellfun(@(arg) isfield(arg, 'handle'), args))
    args{k} = eval(args{k}.handle);
  end
  if strcmp(call.name, 'svmPredict')
    args = {svmTrain(args{1:end - 1}), args{end}};
  end

  % The call is written out, so that unpacking arguments and outputs is not part of the time.
  names = arrayfun(@(k) sprintf('in%d', k), 1:numel(args), 'UniformOutput', false);
  for k = 1:numel(args)
    eval([names{k}, ' = args{k};']);
  end
  outputs = sprintf('out%d ', 1:call.outputs);
  statement = sprintf('[%s] = %s(%s);', outputs, call.name, strjoin(names, ', '));
  batch = ['start = cputime(); for repeat = 1:repeats; ', statement, ...
           ' end; seconds = cputime() - start;'];

  repeats = 1;
  best = Inf;
  spent = 0;
  batches = 0;
  while spent < call.budget || (batches < 2 && spent < 2)
    eval(batch);
    spent = spent + seconds;
    if seconds < call.budget / 20
      repeats = 2 * repeats;
    else
      best = min(best, seconds / repeats);
      batches = batches + 1;
    end
  end
  fprintf('%.6g\n', best);
end
