function [hits, endings, texts] = __explore__ (name, count, candidates, sites, probes, steps, seconds, samples)
  % Try each cell of arguments until the time is up. Its first `sites` items answer `input`.
  % For each: the steps left at each probe; whether it returned, its steps left, whether its outputs
  % are plain, and their size; and its error and its answers. A call that returns more than zeros
  % hits the last probe.
  global __hits__ __left__ __answers__ __answered__
  hits = zeros (numel (candidates), probes);
  endings = zeros (numel (candidates), 4);
  texts = cell (numel (candidates), 2);
  deadline = cputime () + seconds;
  IMAGE_PATH (["." pathsep() fileparts(mfilename ("fullpath")) "/"]);  % or `imread` finds no file
  % Octave goes on after these, but they show that a candidate is not what the code is for.
  warning ("error", "Octave:noninteger-range-as-index", "local");
  warning ("error", "Octave:colon-nonscalar-argument", "local");
  __set_globals__ ();
  for k = 1:numel (candidates)
    __hits__ = zeros (1, probes);
    __left__ = steps;
    __answers__ = candidates{k}(1:sites);
    __answered__ = {};
    record = __pyported_call__ (name, count, candidates{k}(sites + 1:end));
    if (iscell (record))
      record = cellfun (@(value) applied (value, samples), record, "UniformOutput", false);
    end
    hits(k, :) = __hits__;
    if (iscell (record))
      endings(k, :) = [true, __left__, all(cellfun (@is_plain, record)), sum(cellfun ("numel", record))];
      hits(k, probes) = steps * ! (count > 0 && all (cellfun (@is_blank, record)));
      texts(k, :) = {"", __answered__};
    else
      endings(k, 2) = __left__;
      texts(k, :) = {record.message, {}};
    end
    fclose ("all");
    if (cputime () > deadline)
      break;
    end
  end
  [hits, endings, texts] = deal (hits(1:k, :), endings(1:k, :), texts(1:k, :));
end

function value = applied (value, samples)
  % A handle is judged by what it gives for some numbers, and is empty if it takes none.
  if (is_function_handle (value))
    try
      value = value (num2cell (samples(1:abs (nargin (value)))){:});
    catch
      value = [];
    end
  end
end

function plain = is_plain (value)
  plain = ! isempty (value) && (! isfloat (value) || (isreal (value) && all (isfinite (value(:)))));
end

function blank = is_blank (value)
  blank = isempty (value) || ((isnumeric (value) || islogical (value)) && ! any (value(:)));
end
