function u = relax(n)
% Nested loops over a matrix
u = zeros(6, 6);
u(1, :) = 1;
for sweep = 1:n / 4
  for i = 2:3
    for j = 2:3
      u(i, j) = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1)) / 4;
    end
  end
end
end
