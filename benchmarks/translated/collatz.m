function odd = collatz(n)
% mod and branches
odd = 0;
x = 27;
for k = 1:n
  if x == 1
    x = k;
  elseif mod(x, 2) == 0
    x = x / 2;
  else
    x = 3 * x + 1;
    odd = odd + rem(k, 3);
  end
end
end
