function x = newton(f, df, x0, tol)
  do
    x = x0 - f(x0) / df(x0);
    moved = abs(x - x0);
    x0 = x;
  until moved < tol
end
