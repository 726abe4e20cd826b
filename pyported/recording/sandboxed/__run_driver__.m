function [calls, failure] = __run_driver__(seconds)
  % Run __driver__.m. The calls made before an error are kept.
  rand("state", 1);
  randn("state", 1);
  __recorded_calls__("start", seconds);
  failure = {};
  try
    in_own_workspace();
  catch problem
    frames = problem.stack(strcmp({problem.stack.name}, "__driver__"));
    failure = {problem.message, problem.identifier, max([frames.line, 0])};
  end
  calls = __recorded_calls__();
end

function in_own_workspace()
  __driver__;
end
