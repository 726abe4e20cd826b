function K = kernelMatrix(kernelFunction, A, B)
  % K(i, j) is kernelFunction of row i of A and row j of B.
  %
  % A function whose text mentions linearKernel or gaussianKernel is evaluated for all pairs at
  % once, provided that the result agrees with the function itself on a sample of pairs.
  text = func2str(kernelFunction);
  K = [];
  if ~isempty(strfind(text, 'linearKernel'))
    K = A * B';
  elseif ~isempty(strfind(text, 'gaussianKernel'))
    K = decayWithDistance(kernelFunction, A, B);
  end

  if isempty(K) || ~agreesOnSample(K, kernelFunction, A, B)
    K = zeros(size(A, 1), size(B, 1));
    for i = 1:size(A, 1)
      for j = 1:size(B, 1)
        K(i, j) = kernelFunction(A(i, :)', B(j, :)');
      end
    end
  end
end

function K = decayWithDistance(kernelFunction, A, B)
  % The width is hidden in the handle, so measure it where the value is far from both 0 and 1.
  K = [];
  origin = zeros(size(A, 2), 1);
  probe = origin;
  for distance = 4 .^ [0, reshape([-1; 1] * (1:20), 1, [])]
    probe(1) = distance;
    value = kernelFunction(probe, origin);
    if value > 1e-30 && value < 0.5
      squared = 0;
      for column = 1:size(A, 2)
        squared = squared + (A(:, column) - B(:, column)') .^ 2;
      end
      K = exp(squared * (log(value) / distance ^ 2));
      return;
    end
  end
end

function agrees = agreesOnSample(K, kernelFunction, A, B)
  [~, largest] = max(K(:));
  [~, smallest] = min(K(:));
  [is, js] = ind2sub(size(K), [largest, smallest, round(linspace(1, numel(K), 14))]);
  rounding = 1e-13 * abs(K(largest));
  agrees = true;
  for pair = [is; js]
    value = kernelFunction(A(pair(1), :)', B(pair(2), :)');
    agrees = agrees && abs(value - K(pair(1), pair(2))) <= 1e-10 * abs(value) + rounding;
  end
end

%!assert(kernelMatrix(@linearKernel, [1 2; 3 4], [1 1]), [3; 7])
%!assert(kernelMatrix(@(a, b) gaussianKernel(a, b, 0.01), [0; 0.01], 0), exp([0; -0.5]), 1e-14)
%!assert(kernelMatrix(@(a, b) (1 + linearKernel(a, b)) ^ 2, [1 2; 3 4], [1 1]), [16; 64])
