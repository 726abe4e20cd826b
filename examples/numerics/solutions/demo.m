% Shows the three methods at work.
clear all; close all;

a = 2;
root = newton(@(x) x^2 - a, @(x) 2 * x, 1.5, 1e-10)
root = newton(@(x) cos(x) - x, @(x) -sin(x) - 1, 1, 1e-10)

A = [4 -1 1; -1 5 2; 1 2 6];
x = gaussSeidel(A, [1; 2; 3], 4)

signal = [0.5 1.5 -1 2 0.25 -0.75];
stem(abs(dft(signal)));
