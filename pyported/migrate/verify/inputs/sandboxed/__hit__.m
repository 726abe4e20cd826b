function left = __hit__ (probe)
  % Note how many steps were left at the probe's last hit. The result is never 0, so it is true.
  global __hits__ __left__
  __hits__(probe) = left = --__left__;
  if (left < 1)
    error ("it does not end soon");
  end
end
