function seconds = __watch_toc__ (id)
  global __watch_started__
  if (! nargin)
    id = __watch_started__;
  end
  if (isempty (id))
    error ("toc: function called before timer initialization with tic()");
  elseif (nargout)
    seconds = __watch_cputime__ () - id;
  else
    printf ("Elapsed time is %g seconds\n", __watch_cputime__ () - id);
  end
end
