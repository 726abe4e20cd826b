function choice = menu (title, varargin)
  % Ask through `input`. Octave's own would open a dialog, and take its stand-in for a choice.
  items = [{}, varargin{:}];
  choice = input ([title " "]);
  if (! (isscalar (choice) && any (choice == 1:numel (items))))
    error ("menu: the answer must be a whole number from 1 to %d", numel (items));
  end
end
