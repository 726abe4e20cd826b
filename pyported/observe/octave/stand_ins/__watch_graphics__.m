function outputs = __watch_graphics__ (name, count, args)
  % Note a graphics call and the lines that led to it, innermost first.
  stack = dbstack (2);
  __watch_log__ ("graphics", name, __watch_plain__ (args, false), {stack.file}, [stack.line]);
  outputs = num2cell (GRAPHICS_HANDLE * ones (1, count));
end
