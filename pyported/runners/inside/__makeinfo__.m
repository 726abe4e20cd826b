function [text, status] = __makeinfo__ (varargin)
  % Octave 7's print_usage starts makeinfo here, which takes 0.2 s for each wrong call of a function.
  % Only the error's first line is ever shown, and that does not come from makeinfo.
  text = "";
  status = 0;
end
