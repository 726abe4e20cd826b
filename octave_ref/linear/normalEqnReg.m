function theta = normalEqnReg(X, y, lambda)
  % theta = (X' * X + lambda * L) \ (X' * y), where L = diag([0 1 ... 1]).
  % lambda is a scalar, or a penalty for each parameter; the first is never penalised.
  n = size(X, 2);
  penalty = lambda(:) .* [0; ones(n - 1, 1)];

  % The same equations as least squares, since forming X' * X would lose half the digits.
  A = [X; diag(sqrt(penalty))];
  b = [y; zeros(n, 1)];

  % Columns of equal length, or the low powers of a polynomial would be taken for rounding error.
  scale = sqrt(sum(A .^ 2, 1));
  scale(scale == 0) = 1;
  theta = (pinv(A ./ scale) * b) ./ scale';

  % Where many theta fit equally well, choose the shortest.
  if rank(A ./ scale) < n
    shortest = pinv(A) * b;
    if norm(A * (shortest - theta)) <= 1e-10 * norm(b)
      theta = shortest;
    end
  end
end

%!test
%! X = [1 1; 1 2; 1 4]; y = [1; 3; 4];
%! assert(normalEqnReg(X, y, 2), (X' * X + diag([0 2])) \ (X' * y), 1e-14);
%!assert(normalEqnReg([1 2], 5, 0), [1; 2], 1e-14)
