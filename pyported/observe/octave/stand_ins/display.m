function display (value)
  % What a missing semicolon shows. In a function that is seldom meant, so only a script's counts.
  stack = dbstack (2);
  if (! isempty (stack) && ! isempty (strfind (stack(1).name, "run_script")))
    disp (value);
  end
end
