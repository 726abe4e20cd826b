function kept = grow_by_joining(n)
% Growing a vector: v = [v, x]
kept = [];
for k = 1:n
  x = sin(k);
  if x > -0.5
    kept = [kept, x];
  end
end
end
