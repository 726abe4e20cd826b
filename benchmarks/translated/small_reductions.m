function total = small_reductions(n)
% sum, max, any and norm of short vectors
total = 0;
v = [3, 1, 4, 1, 5];
for k = 1:n
  total = total + spread(v / k);
end
end

function s = spread(v)
s = (max(v) - min(v)) / sum(v) + norm(v) + any(v > 1);
end
