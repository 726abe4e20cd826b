function f = grow_by_index(n)
% Growing a vector: f(k) = ...
f = [1, 2];
for k = 3:n
  f(k) = (f(k - 1) + f(k - 2)) / 2 + 1 / k;
end
end
