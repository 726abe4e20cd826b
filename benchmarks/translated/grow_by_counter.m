function height = grow_by_counter(n)
% Growing vectors in a while loop, by a counter
i = 1;
height(1) = n;
speed(1) = 0;
while height(i) > 0
  speed(i + 1) = (speed(i) + 1) / 2;
  height(i + 1) = height(i) - speed(i + 1);
  i = i + 1;
end
end
