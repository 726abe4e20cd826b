function __pyported_enter__ (folder, writable)
  % Make one of the program's folders the current one: in a copy of them all, if `writable`.
  top = [getenv("PYPORTED_BOX") "/code"];
  if (writable)
    copy = [pwd() "/code"];
    % The program's files may shadow any of Octave's .m files, so this calls none.
    copy_folder (top, copy);
    setenv ("PYPORTED_COPY", copy);
    top = copy;
  end
  cd ([top "/" folder]);
end

function copy_folder (source, target)
  __mkdir__ (target);
  for name = readdir (source)'
    from = [source "/" name{1}];
    to = [target "/" name{1}];
    if (any (strcmp (name{1}, {".", ".."})))
      continue;
    elseif (S_ISDIR (builtin ("stat", from).mode))
      copy_folder (from, to);
    else
      original = fopen (from, "rb");
      copy = fopen (to, "wb");
      fwrite (copy, fread (original, Inf, "*uint8"));
      fclose (original);
      fclose (copy);
    end
  end
end
