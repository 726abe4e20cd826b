function total = scalar_functions(n)
% sqrt, log, powers, round and max of single numbers
total = 0;
x = 0.5;
for k = 1:n
  x = 3.2 * x * (1 - x);
  total = total + sqrt(x) - log(x) + x ^ 1.5 + round(10 * x) + max(x, 0.6) + abs(floor(4 * x));
end
end
