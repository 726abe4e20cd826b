function variables = __watch_script__ (name, inputs, args, wanted)
  % Run a script that is given the variables `inputs`, and return those of `wanted` that it set.
  global __watch_variables__
  __watch_variables__ = struct ("given", struct (), "wanted", {wanted}, "kept", struct ());
  for k = 1:min (numel (inputs), numel (args))
    __watch_variables__.given.(inputs{k}) = args{k};
  end
  run_alone (name);
  variables = __watch_variables__.kept;
  __watch_variables__ = [];
end

function run_alone (__watch_script_name__)
  __watch_workspace__ ("give");
  eval ([__watch_script_name__ ";"]);
  __watch_workspace__ ("keep");
end
