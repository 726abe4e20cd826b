% A cup at T0 degrees cools in a room at 20 degrees: dT/dt = -k (T - 20).
% Take n Euler steps of one minute. Put the n + 1 temperatures in T.
T = T0;
for step = 1:n
  T(step + 1) = T(step) - k * (T(step) - 20);
end
plot(0:n, T);
