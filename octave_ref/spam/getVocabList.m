function vocabList = getVocabList(filename)
  % The words of a file whose lines are "number word", as a column of cells.
  % The file is by default vocab.txt in the current folder.
  if nargin < 1
    filename = 'vocab.txt';
  end
  fields = ostrsplit(fileread(filename), sprintf(' \t\r\n'), true);
  vocabList = fields(2:2:end)';
end

%!test
%! folder = tempname();
%! mkdir(folder);
%! previous = cd(folder);
%! unwind_protect
%!   file = fopen('vocab.txt', 'w');
%!   fprintf(file, '1\tant\r\n2\tbee\r\n');
%!   fclose(file);
%!   assert(getVocabList(), {'ant'; 'bee'});
%! unwind_protect_cleanup
%!   delete('vocab.txt');
%!   cd(previous);
%!   rmdir(folder);
%! end_unwind_protect
