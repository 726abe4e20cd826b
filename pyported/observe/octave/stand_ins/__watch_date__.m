function text = __watch_date__ ()
  text = strftime ("%d-%b-%Y", localtime (__watch_cputime__ ()));
end
