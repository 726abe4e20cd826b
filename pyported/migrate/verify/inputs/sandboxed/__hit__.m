function yes = __hit__ (probe)
  global __explored__
  __explored__.hits(probe) = yes = true;
  __explored__.last = probe;
  if (--__explored__.left < 0)
    error ("it does not end soon");
  end
end
