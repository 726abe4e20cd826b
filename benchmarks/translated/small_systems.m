function x = small_systems(n)
% Newton steps, each with a 2-by-2 system
x = [1; 2];
for k = 1:n
  J = [2 * x(1), 1; 1, 2 * x(2)];
  x = x - J \ [x(1) ^ 2 + x(2) - 3 - 1 / k; x(1) + x(2) ^ 2 - 5];
end
end
