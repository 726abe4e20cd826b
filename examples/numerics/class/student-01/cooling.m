clear all; clc
T0 = 80; k = 0.2; n = 5;
T = 20 + (T0 - 20) * (1 - k) .^ (0:n)
figure; plot(0:n, T, 'o-'); xlabel('minutes');
