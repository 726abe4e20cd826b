function x = emailFeatures(word_indices, n)
  % A column with 1 for each of the n vocabulary words (default 1899) that the e-mail holds.
  if nargin < 2
    n = 1899;
  end
  x = zeros(n, 1);
  x(word_indices) = 1;
end

%!assert(emailFeatures([3; 1; 3], 4), [1; 0; 1; 0])
%!assert(emailFeatures([]), zeros(1899, 1))
