function vocabList = getVocabList()
  % The words of vocab.txt in the current folder, as a column of cells. A line is "number word".
  fields = ostrsplit(fileread('vocab.txt'), sprintf(' \t\r\n'), true);
  vocabList = fields(2:2:end)';
end
