function seconds = __watch_cputime__ ()
  % A clock that ticks once at each reading, so that Python can be given the same times.
  global __watch_ticks__
  seconds = TICK * ++__watch_ticks__;
end
