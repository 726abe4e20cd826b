% The Octave side of problems.py and standard.py. A gradient is computed only when asked for.
1;

function [J, grad] = logistic_cost(theta, X, y, lambda)
  m = length(y);
  h = 1 ./ (1 + exp(-(X * theta)));
  rest = theta(2:end);
  J = -(y' * log(h) + (1 - y)' * log(1 - h)) / m + lambda / (2 * m) * (rest' * rest);
  if nargout > 1
    grad = X' * (h - y) / m + lambda / m * [0; rest];
  end
end

function [J, grad] = linear_cost(theta, X, y, lambda)
  m = length(y);
  errors = X * theta - y;
  rest = theta(2:end);
  J = (errors' * errors + lambda * (rest' * rest)) / (2 * m);
  if nargout > 1
    grad = X' * errors / m + lambda / m * [0; rest];
  end
end

function [f, g] = rosenbrock(x)
  r = [10 * (x(2) - x(1)^2); 1 - x(1)];
  f = r' * r;
  if nargout > 1
    J = [-20 * x(1), 10; -1, 0];
    g = 2 * (J' * r);
  end
end

function [f, g] = freudenstein_roth(x)
  a = x(1); b = x(2);
  r = [-13 + a + ((5 - b) * b - 2) * b; -29 + a + ((b + 1) * b - 14) * b];
  f = r' * r;
  if nargout > 1
    J = [1, (10 - 3 * b) * b - 2; 1, (3 * b + 2) * b - 14];
    g = 2 * (J' * r);
  end
end

function [f, g] = powell_badly_scaled(x)
  e = exp(-x);
  r = [1e4 * x(1) * x(2) - 1; e(1) + e(2) - 1.0001];
  f = r' * r;
  if nargout > 1
    J = [1e4 * x(2), 1e4 * x(1); -e(1), -e(2)];
    g = 2 * (J' * r);
  end
end

function [f, g] = brown_badly_scaled(x)
  r = [x(1) - 1e6; x(2) - 2e-6; x(1) * x(2) - 2];
  f = r' * r;
  if nargout > 1
    J = [1, 0; 0, 1; x(2), x(1)];
    g = 2 * (J' * r);
  end
end

function [f, g] = beale(x)
  k = (1:3)';
  r = [1.5; 2.25; 2.625] - x(1) * (1 - x(2) .^ k);
  f = r' * r;
  if nargout > 1
    J = [x(2) .^ k - 1, x(1) * k .* x(2) .^ (k - 1)];
    g = 2 * (J' * r);
  end
end

function [f, g] = jennrich_sampson(x)
  k = (1:10)'; a = exp(k * x(1)); b = exp(k * x(2));
  r = 2 + 2 * k - a - b;
  f = r' * r;
  if nargout > 1
    J = [-k .* a, -k .* b];
    g = 2 * (J' * r);
  end
end

function [f, g] = helical_valley(x)
  a = x(1); b = x(2); c = x(3);
  turn = atan(b / a) / (2 * pi) + 0.5 * (a < 0);
  radius = sqrt(a * a + b * b);
  k = 50 / (pi * radius^2);
  r = [10 * (c - 10 * turn); 10 * (radius - 1); c];
  f = r' * r;
  if nargout > 1
    J = [k * b, -k * a, 10; 10 * a / radius, 10 * b / radius, 0; 0, 0, 1];
    g = 2 * (J' * r);
  end
end

function [f, g] = box_3d(x)
  t = (1:10)' / 10; a = exp(-t * x(1)); b = exp(-t * x(2)); c = exp(-t) - exp(-10 * t);
  r = a - b - x(3) * c;
  f = r' * r;
  if nargout > 1
    J = [-t .* a, t .* b, -c];
    g = 2 * (J' * r);
  end
end

function [f, g] = powell_singular(x)
  u = x(2) - 2 * x(3); v = x(1) - x(4); p = 5^0.5; q = 10^0.5;
  r = [x(1) + 10 * x(2); p * (x(3) - x(4)); u * u; q * v * v];
  f = r' * r;
  if nargout > 1
    J = [1, 10, 0, 0; 0, 0, p, -p; 0, 2 * u, -4 * u, 0; 2 * q * v, 0, 0, -2 * q * v];
    g = 2 * (J' * r);
  end
end

function [f, g] = wood(x)
  a = x(1); b = x(2); c = x(3); d = x(4); p = 90^0.5; q = 10^0.5;
  r = [10 * (b - a * a); 1 - a; p * (d - c * c); 1 - c; q * (b + d - 2); (b - d) / q];
  f = r' * r;
  if nargout > 1
    J = [-20 * a, 10, 0, 0; -1, 0, 0, 0; 0, 0, -2 * p * c, p
         0, 0, -1, 0; 0, q, 0, q; 0, 1 / q, 0, -1 / q];
    g = 2 * (J' * r);
  end
end

function [f, g] = brown_dennis(x)
  t = (1:20)' / 5; u = x(1) + t * x(2) - exp(t); v = x(3) + x(4) * sin(t) - cos(t);
  r = u .* u + v .* v;
  f = r' * r;
  if nargout > 1
    J = 2 * [u, u .* t, v, v .* sin(t)];
    g = 2 * (J' * r);
  end
end

function [f, g] = penalty_1(x)
  weight = 1e-5^0.5;
  r = [weight * (x - 1); x' * x - 0.25];
  f = r' * r;
  if nargout > 1
    J = [weight * eye(numel(x)); 2 * x'];
    g = 2 * (J' * r);
  end
end

function [f, g] = extended_rosenbrock(x)
  odd = x(1:2:end); even = x(2:2:end);
  r = [10 * (even - odd .^ 2); 1 - odd];
  f = r' * r;
  if nargout > 1
    J = zeros(numel(x));
    n = numel(x); half = (1:n / 2)';
    J(half + (2 * half - 2) * n) = -20 * odd;
    J(half + (2 * half - 1) * n) = 10;
    J(half + n / 2 + (2 * half - 2) * n) = -1;
    g = 2 * (J' * r);
  end
end
