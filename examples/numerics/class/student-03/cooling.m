T = T0;
while numel(T) <= n
  T(end + 1) = (1 - k) * T(end) + 20 * k;
end
