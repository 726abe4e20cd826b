function area = scalar_calls(n)
% A function of single numbers, called often
area = 0;
for k = 1:n
  area = area + bell(k / n, 0.5, 2) / n;
end
end

function y = bell(x, centre, width)
y = exp(-(x - centre) ^ 2 / (2 * width ^ 2)) / (width * sqrt(2 * pi));
end
