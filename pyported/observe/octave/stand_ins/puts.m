function puts (text)
  __watch_log__ ("print", text);
end
