function [Ynorm, Ymean] = normalizeRatings(Y, R)
  % Subtract each movie's mean rating from its ratings. Unrated entries become 0,
  % and the mean of a movie that nobody rated is NaN.
  unrated = R ~= 1;
  Y(unrated) = 0;
  Ymean = sum(Y, 2) ./ sum(~unrated, 2);
  Ynorm = Y - Ymean;
  Ynorm(unrated) = 0;
end

%!test
%! [Ynorm, Ymean] = normalizeRatings([5 9 1; 0 0 0], [1 0 1; 0 0 0]);
%! assert([Ynorm, Ymean], [2 0 -2 3; 0 0 0 NaN]);
