function stem = porterStemmer(inString)
  % The stem of an English word, by the algorithm of M. F. Porter, "An algorithm for suffix
  % stripping" (1980), with its author's later changes: the rules for -bli and -logi, and words
  % of one or two letters left alone.
  stem = lower(inString);
  if numel(stem) <= 2
    return;
  end

  % Step 1: plurals, -ed, -ing and a final y.
  stem = regexprep(stem, '(?<=ss)es$|(?<=i)es$|(?<!s)s$', '');
  cut = regexp(stem, '(eed|ed|ing)$', 'once');
  if ~isempty(cut)
    root = stem(1:cut - 1);
    if strcmp(stem(cut:end), 'eed')
      stem = stem(1:end - (measure(root) > 0));
    elseif any(vowels(root))
      stem = tidyEnding(root);
    end
  end
  if stem(end) == 'y' && any(vowels(stem(1:end - 1)))
    stem(end) = 'i';
  end

  % Steps 2 and 3: long suffixes become shorter ones.
  stem = shorten(stem, ['ational:ate tional:tion enci:ence anci:ance izer:ize bli:ble alli:al ' ...
                        'entli:ent eli:e ousli:ous ization:ize ation:ate ator:ate alism:al ' ...
                        'iveness:ive fulness:ful ousness:ous aliti:al iviti:ive biliti:ble ' ...
                        'logi:log']);
  stem = shorten(stem, 'icate:ic ative: alize:al iciti:ic ical:ic ful: ness:');

  % Step 4: what is left of a suffix goes.
  cut = regexp(stem, ['(al|ance|ence|er|ic|able|ible|ant|ement|ment|ent|(?<=[st])ion|ou|ism|' ...
                      'ate|iti|ous|ive|ize)$'], 'once');
  if ~isempty(cut) && measure(stem(1:cut - 1)) > 1
    stem = stem(1:cut - 1);
  end

  % Step 5: a final e, and a final double l.
  if stem(end) == 'e' && measure(stem) > 0 && ~isShort(stem(1:end - 1))
    stem = stem(1:end - 1);
  end
  if numel(stem) > 2 && all(stem(end - 1:end) == 'l') && measure(stem) > 1
    stem = stem(1:end - 1);
  end
end

function stem = tidyEnding(stem)
  % After -ed or -ing has gone: conflat(ed) gains an e, hopp(ing) loses a p, fil(ing) gains an e.
  is_vowel = vowels(stem);
  if numel(stem) > 1 && stem(end) == stem(end - 1) && ~is_vowel(end)
    stem = stem(1:end - ~any(stem(end) == 'lsz'));
  elseif ~isempty(regexp(stem, '(at|bl|iz)$', 'once')) || isShort(stem)
    stem = [stem, 'e'];
  end
end

function stem = shorten(stem, rules)
  % Apply the "suffix:replacement" rule with the longest suffix that fits, if a syllable remains.
  cut = regexp(stem, ['(', regexprep(rules, ':\w* ?', '|'), '#)$'], 'once');
  if ~isempty(cut) && measure(stem(1:cut - 1)) > 0
    replacement = regexp(rules, ['\<', stem(cut:end), ':\w*'], 'match', 'once');
    stem = [stem(1:cut - 1), replacement(numel(stem) - cut + 3:end)];
  end
end

function is_vowel = vowels(word)
  % y is a vowel after a consonant.
  is_vowel = any(word(:)' == ['a'; 'e'; 'i'; 'o'; 'u'], 1);
  for k = find(word(2:end) == 'y')
    is_vowel(k + 1) = ~is_vowel(k);
  end
end

function m = measure(word)
  % How many times a vowel is followed by a consonant.
  m = sum(diff(vowels(word)) < 0);
end

function short = isShort(word)
  % One syllable that ends in consonant, vowel, consonant, the last not w, x or y.
  is_vowel = vowels(word);
  short = numel(word) > 2 && all(is_vowel(end - 2:end) == [0 1 0]) ...
          && ~any(word(end) == 'wxy') && measure(word) == 1;
end

%!test
%! words = {'caresses', 'ponies', 'agreed', 'hopping', 'filing', 'relational', 'technology', 'is'};
%! stems = {'caress', 'poni', 'agre', 'hop', 'file', 'relat', 'technolog', 'is'};
%! assert(cellfun(@porterStemmer, words, 'UniformOutput', false), stems);
