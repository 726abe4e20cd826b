% Linear algebra that MATLAB has and Octave lacks.

function [x, flag, relres, iterations, residuals] = minres (A, b, varargin)
  % Paige and Saunders's method: Lanczos vectors, with plane rotations to solve for x.
  settings = {1e-6, min(numel (b), 20), [], [], zeros(size (b))};
  given = ! cellfun ("isempty", varargin);
  if (numel (given) > numel (settings))
    __unsupported__ ("minres with more arguments for its functions");
  end
  settings(given) = varargin(given);
  [tolerance, limit, M1, M2, x] = settings{:};
  times = @(v) __applied__ (A, v, @mtimes);
  preconditioned = @(v) __applied__ (M2, __applied__ (M1, v, @mldivide), @mldivide);
  if (! any (b))
    [x, flag, relres, iterations, residuals] = deal (zeros (size (b)), 0, 0, 0, 0);
    return;
  end
  r = b - times (x);
  z = preconditioned (r);
  residuals = norm (r);
  beta = remaining = sqrt (real (r' * z));
  r_before = w = w_before = zeros (size (b));
  [beta_before, cosine, sine, carried, epsilon] = deal (1, -1, 0, 0, 0);
  while (residuals(end) > tolerance * norm (b) && numel (residuals) <= limit && beta != 0)
    if (! isreal (beta))
      __unsupported__ ("minres with a preconditioner that is not positive definite");
    end
    v = z / beta;
    next = times (v) - beta / beta_before * r_before;
    alpha = real (v' * next);
    [r_before, r] = deal (r, next - alpha / beta * r);
    z = preconditioned (r);
    [beta_before, beta] = deal (beta, sqrt (real (r' * z)));
    diagonal = sine * carried - cosine * alpha;
    step = v - epsilon * w_before - (cosine * carried + sine * alpha) * w;
    [epsilon, carried] = deal (sine * beta, -cosine * beta);
    gamma = hypot (diagonal, beta);
    if (gamma == 0)
      __unsupported__ ("minres of a singular matrix");
    end
    [cosine, sine] = deal (diagonal / gamma, beta / gamma);
    [w_before, w] = deal (w, step / gamma);
    x += cosine * remaining * w;
    remaining *= sine;
    residuals(end + 1, 1) = norm (b - times (x));
  end
  relres = residuals(end) / norm (b);
  flag = double (relres > tolerance);
  iterations = numel (residuals) - 1;
end

function y = __applied__ (operator, v, operation)
  % An operator is a matrix, a function, or empty for the identity.
  if (isempty (operator))
    y = v;
  elseif (isnumeric (operator))
    y = operation (operator, v);
  else
    y = feval (operator, v);
  end
end

function [L, D, P] = ldl (A, varargin)
  [as_vector, args] = __flag__ (__plain__ (varargin), "vector");
  [~, args] = __flag__ (args, "matrix", "lower");
  if (issparse (A) || ! isempty (args))
    __unsupported__ ("ldl of a sparse matrix, or with these options");
  end
  n = rows (A);
  A = tril (A) + tril (A, -1)';
  L = full (eye (n));
  for k = 1:n - 1
    below = k + 1:n;
    % Every variant of Bunch and Kaufman's rule keeps such a pivot. They differ on the others.
    if (! (abs (A(k, k)) > (1 + sqrt (17)) / 8 * max (abs (A(below, k)))))
      __unsupported__ ("ldl of a matrix that needs pivoting");
    end
    L(below, k) = A(below, k) / A(k, k);
    A(below, below) -= L(below, k) * A(k, below);
  end
  D = full (diag (real (diag (A))));
  P = merge (as_vector, 1:n, full (eye (n)));
end

function D = delsq (G)
  % The five-point negative Laplacian on the points that G numbers, from 1.
  n = nnz (G);
  pairs = [G(1:end - 1, :)(:), G(2:end, :)(:); G(:, 1:end - 1)(:), G(:, 2:end)(:)];
  pairs = pairs(all (pairs, 2), :);
  neighbours = sparse (pairs(:, 1), pairs(:, 2), 1, n, n);
  D = 4 * speye (n) - neighbours - neighbours';
end
