function __pyported_packages__ (varargin)
  % Load these packages, behind the program's own files and our stand-ins.
  box = builtin ("getenv", "PYPORTED_BOX");
  ours = {[box "/code"], [box "/stubs"]};
  builtin ("rmpath", ours{:});  % their files may shadow what `pkg` calls
  unwind_protect
    pkg ("load", varargin{:});
  unwind_protect_cleanup
    addpath (ours{:});
  end_unwind_protect
end
