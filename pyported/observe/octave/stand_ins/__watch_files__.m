function result = __watch_files__ (folder, before)
  % The names of the files in a folder. Given those from `before`, the new files' contents instead.
  if (nargin == 1)
    result = files_in (folder, "");
  else
    result = take_new_files (folder, before);
  end
end

function names = files_in (folder, prefix)
  names = {};
  for name = readdir ([folder "/" prefix])'
    kind = lstat ([folder "/" prefix name{1}]).modestr(1);
    if (kind == "-")
      names{end + 1} = [prefix name{1}];
    elseif (kind == "d" && name{1}(1) != ".")
      names = [names, files_in(folder, [prefix name{1} "/"])];
    end
  end
end

function files = take_new_files (folder, before)
  % Read and delete them, so that the next case starts as this one did.
  fclose ("all");
  files = struct ();
  for name = files_in (folder, "")
    if (any (strcmp (name{1}, before)))  % `setdiff` takes longer to load than most runs take
      continue;
    end
    file = [folder "/" name{1}];
    id = fopen (file, "r");
    files.(name{1}) = fread (id, MAX_FILE_BYTES, "*uint8");
    fclose (id);
    if (regexp (file, '\.mat$'))
      try
        files.(name{1}) = struct (load (file));
      end
    end
    unlink (file);
  end
end
