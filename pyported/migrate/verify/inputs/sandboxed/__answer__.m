function value = __answer__ (site, varargin)
  % Stands for the call of `input` with this number. Its answers are given in turn.
  global __explored__
  answers = __explored__.answers{site};
  value = answers{1};
  if (nargin > 2 && ! ischar (value))
    value = num2str (value);
  end
  __explored__.answers{site} = [answers(2:end), answers(1)];
  __explored__.answered{end + 1} = {value, nargin > 2};
end
