function result = __watch_files__ (folder, before)
  % The names and contents of the files in a folder. Given those from `before`, the contents of the
  % new and changed ones instead.
  if (nargin == 1)
    result.names = files_in (folder, "");
    result.contents = cellfun (@(name) watched_bytes ([folder "/" name]), result.names, "UniformOutput", false);
  else
    result = take_written_files (folder, before);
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

function bytes = watched_bytes (file)
  % False for code, and for a file that is too large to watch.
  bytes = false;
  if (isempty (regexp (file, '\.m$')) && lstat (file).size <= MAX_FILE_BYTES)
    bytes = read_bytes (file);
  end
end

function bytes = read_bytes (file)
  id = fopen (file, "r");
  bytes = fread (id, MAX_FILE_BYTES, "*uint8");
  fclose (id);
end

function files = take_written_files (folder, before)
  % Read them and undo all that, so that the next case starts as this one did.
  fclose ("all");
  files = struct ();
  is_intact = cellfun ("islogical", before.contents);
  for name = files_in (folder, "")
    old = strcmp (name{1}, before.names);
    if (any (is_intact(old)))
      continue;
    end
    file = [folder "/" name{1}];
    bytes = read_bytes (file);
    if (any (old) && numel (bytes) == numel (before.contents{old}) && all (bytes(:) == before.contents{old}(:)))
      is_intact(old) = true;
      continue;
    end
    files.(name{1}) = bytes;
    if (regexp (file, '\.mat$'))
      try
        files.(name{1}) = struct (load (file));
      end
    end
    unlink (file);
  end
  for k = find (! is_intact)(:)'  % Octave 10 would run a round for an empty column
    file = [folder "/" before.names{k}];
    [~] = mkdir (fileparts (file));
    id = fopen (file, "w");
    fwrite (id, before.contents{k});
    fclose (id);
  end
end
