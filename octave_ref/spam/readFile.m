function file_contents = readFile(filename)
  % The whole text of a file, as one row.
  file_contents = fileread(filename);
end

%!assert(strncmp(readFile(which('readFile')), 'function', 8))
