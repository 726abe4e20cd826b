function A = warmUpExercise()
  % The 5x5 identity matrix.
  A = eye(5);
end

%!assert(full(warmUpExercise()), diag([1 1 1 1 1]))
