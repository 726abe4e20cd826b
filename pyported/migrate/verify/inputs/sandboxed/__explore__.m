function [hits, endings, texts] = __explore__ (name, count, candidates, sites, probes, steps, seconds)
  % Try each cell of arguments until the time is up. Its first `sites` items answer `input`.
  % For each: the probes that it hit; whether it returned, the last probe, its steps, whether its
  % outputs are plain, and their size; and its error and its answers.
  global __explored__
  hits = false (0, probes);
  endings = zeros (0, 5);
  texts = cell (0, 2);
  started = cputime ();
  for k = 1:numel (candidates)
    __explored__ = struct ("hits", false (1, probes), "last", 0, "left", steps);
    __explored__.answers = candidates{k}(1:sites);
    __explored__.answered = {};
    record = __pyported_call__ (name, count, candidates{k}(sites + 1:end));
    hits(k, :) = __explored__.hits;
    endings(k, 1:3) = [iscell(record), __explored__.last, steps - __explored__.left];
    texts(k, :) = {"", __explored__.answered};
    if (iscell (record))
      endings(k, 4:5) = [all(cellfun (@is_plain, record)), sum(cellfun ("numel", record))];
    else
      texts{k, 1} = record.message;
    end
    fclose ("all");
    if (cputime () - started > seconds)
      break;
    end
  end
end

function plain = is_plain (value)
  plain = ! isempty (value) && (! isfloat (value) || (isreal (value) && all (isfinite (value(:)))));
end
