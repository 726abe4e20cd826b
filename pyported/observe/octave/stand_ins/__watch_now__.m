function number = __watch_now__ ()
  number = datenum (__watch_clock__ ());
end
