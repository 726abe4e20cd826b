function display (value)
  % What a missing semicolon shows. In a function that has outputs it is seldom meant.
  stack = dbstack (1);
  if (numel (stack) > 1 && (any (strfind (stack(2).name, "run_script")) || gives_nothing (stack(1))))
    disp (value);
  end
end

function yes = gives_nothing (caller)
  [~, file] = fileparts (caller.file);
  try
    yes = strcmp (file, caller.name) && nargout (file) == 0;
  catch
    yes = false;  % a script that another one runs
  end
end
