function value = __answer__ (site, varargin)
  % Stands for the call of `input` with this number. Its answers are given in turn.
  global __answers__ __answered__
  value = __answers__{site}{1};
  __answers__{site} = circshift (__answers__{site}, -1);
  if (nargin > 2 && ! ischar (value))
    value = num2str (value);
  end
  __answered__{end + 1} = {value, nargin > 2};
end
