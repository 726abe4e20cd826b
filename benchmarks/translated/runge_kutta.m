function y = runge_kutta(n)
% Runge-Kutta steps of a handle that returns a vector
f = @(t, y) [y(2); -y(1) + cos(t)];
y = [1; 0];
h = 5 / n;
for k = 1:n
  y = step(f, k * h, y, h);
end
end

function y = step(f, t, y, h)
k1 = f(t, y);
k2 = f(t + h / 2, y + h / 2 * k1);
y = y + h * k2;
end
