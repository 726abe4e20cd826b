function t = grow_by_end(n)
% Growing a vector: t(end + 1) = ...
t = 0;
while t(end) < n
  t(end + 1) = t(end) + 1.25;
end
end
