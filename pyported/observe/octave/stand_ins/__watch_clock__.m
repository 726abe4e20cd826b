function parts = __watch_clock__ ()
  moment = localtime (__watch_cputime__ ());
  parts = [moment.year + 1900, moment.mon + 1, moment.mday, moment.hour, moment.min, ...
           moment.sec + moment.usec / 1e6];
end
