function W = randInitializeWeights(L_in, L_out)
  % Weights from L_in units and a bias to L_out units, uniform between -0.12 and 0.12.
  W = 0.12 * (2 * rand(L_out, L_in + 1) - 1);
end

%!test
%! W = randInitializeWeights(40, 30);
%! assert(size(W), [30 41]);
%! assert([min(W(:)), max(W(:))], [-0.11 0.11], 0.01);
