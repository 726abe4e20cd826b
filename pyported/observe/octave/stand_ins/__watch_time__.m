function seconds = __watch_time__ ()
  seconds = __watch_cputime__ ();
end
