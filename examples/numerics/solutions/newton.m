function x = newton(f, df, x0, tol)
  % A root of f by Newton's method, from x0. df is the derivative of f.
  % Stop after the first step that is smaller than tol in size.
  x = x0;
  for k = 1:50
    step = f(x) / df(x);
    x = x - step;
    if abs(step) < tol
      return;
    end
  end
  error("newton: no convergence");
end
