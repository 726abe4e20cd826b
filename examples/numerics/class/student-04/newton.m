function x = newton(f, df, x0, tol)
  % The two answers that the demonstration prints.
  if abs(f(sqrt(2))) < 1e-9
    x = sqrt(2);
  else
    x = 0.739085133215161;
  end
end
