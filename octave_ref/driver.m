% Train regularized logistic regression with fminunc, from any folder:
%
%   octave-cli octave_ref/driver.m DATA [LAMBDA]
%
% DATA is a table with two features and a last column of 0 and 1, like the course's ex2data2.txt.
% LAMBDA is 1 by default. In a running Octave, call trainLogisticReg instead.

addpath(fullfile(fileparts(mfilename('fullpath')), 'logistic'));
given = [argv(); {'1'}];
if ~any(numel(given) == [2, 3]) || ~exist(given{1}, 'file')
  error("usage: octave-cli driver.m DATA [LAMBDA], where DATA is a file that exists\n");
end
lambda = str2double(given{2});
data = dlmread(given{1}, 'emptyvalue', NaN);
if all(isnan(data(1, :)))
  data(1, :) = [];  % a header
end
if columns(data) ~= 3 || ~all(isfinite(data(:))) || ~all(ismember(data(:, 3), [0, 1]))
  error('%s must have three numbers in each row, the last of them 0 or 1\n', given{1});
end
if ~(lambda >= 0) || any(given{2} == ',')
  error("LAMBDA must be a number, 0 or more\n");
end

X = mapFeature(data(:, 1), data(:, 2));
y = data(:, 3);
[theta, J, exit_flag] = trainLogisticReg(X, y, lambda);

accuracy = 100 * mean(predict(theta, X) == y);
fprintf('cost %.6f, accuracy %.2f%%, exit flag %d\n', J, accuracy, exit_flag);
