function sim = linearKernel(x1, x2)
  % The dot product of two vectors of either orientation.
  sim = x1(:)' * x2(:);
end

%!assert(linearKernel([1 2], [3; 4]), 11)
