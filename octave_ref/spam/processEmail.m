function word_indices = processEmail(email_contents, vocabList)
  % The position in the vocabulary (default: getVocabList) of each word's stem, in order.
  if nargin < 2
    vocabList = getVocabList();
  end

  % regexprep refuses bytes that are not UTF-8. Like any symbol, '~' is dropped from its word.
  text = email_contents;
  text(double(text) > 127) = '~';
  text = regexprep(lower(text), ...
                   {'<[^<>]+>', '\d+', 'https?://\S*', '(?<!\S)\S+@\S+', '\$+'}, ...
                   {' ', 'number', 'httpaddr', 'emailaddr', 'dollar'});
  words = regexp(text, '[^- \n\r@/#.:&*+=\[\]?!(){},''"<>_;%]+', 'match');
  stems = cellfun(@porterStemmer, regexprep(words, '[^a-z]', ''), 'UniformOutput', false);

  [known, positions] = ismember(stems, vocabList);
  word_indices = reshape(positions(known), [], 1);
end

%!test
%! vocabulary = {'bui'; 'dollarnumb'; 'emailaddr'; 'httpaddr'};
%! text = '<b>Buying</b> for $10 at https://a.example, or mail a@b.example to buy';
%! assert(processEmail(text, vocabulary), [1; 2; 4; 3; 1]);
%! assert(processEmail('', vocabulary), zeros(0, 1));
