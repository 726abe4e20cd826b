function vocabList = getVocabList()
  % The words of vocab.txt, as a column of cells.
  fields = ostrsplit(fileread(file_in_loadpath("vocab.txt")), "\t\r\n", true);
  vocabList = fields(2:2:end)';
end
