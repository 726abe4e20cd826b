function X = dft(x)
  % The discrete Fourier transform of the row vector x, without fft.
  n = length(x);
  k = 0:n - 1;
  X = x * exp(-2i * pi * k' * k / n);
end
