function id = __watch_tic__ ()
  global __watch_started__
  if (nargout)
    id = __watch_cputime__ ();
  else
    __watch_started__ = __watch_cputime__ ();
  end
end
