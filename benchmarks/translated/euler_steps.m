function y = euler_steps(n)
% Euler's method, in arrays made beforehand
h = 10 / n;
y = zeros(1, n + 1);
v = zeros(1, n + 1);
y(1) = 1;
for k = 1:n
  v(k + 1) = v(k) - h * sin(y(k));
  y(k + 1) = y(k) + h * v(k + 1);
end
end
