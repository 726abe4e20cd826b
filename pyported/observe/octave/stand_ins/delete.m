function delete (varargin)
  if (! nargin || ! ischar (varargin{1}))
    __watch_graphics__ ("delete", 0, varargin);
  else
    cellfun (@unlink, glob (varargin));
  end
end
