function table = grow_rows(n)
% Growing a matrix: M = [M; row]
table = [];
for k = 1:n
  table = [table; k, 1 / k, k ^ 2];
end
end
