function [text, status] = __makeinfo__ (varargin)
  % Octave 7's print_usage starts makeinfo here, which takes 0.2 s for each wrong call of a function.
  % Only the error's first line is ever shown, and that does not come from makeinfo.
  % The error for an undefined function passes here too, and must still name its package.
  text = "";
  if (isempty (strfind (varargin{1}, "@deftypefn")))
    text = regexprep (varargin{1}, '@\w+\{(.*?)\}|@noindent', "$1");
  end
  status = 0;
end
