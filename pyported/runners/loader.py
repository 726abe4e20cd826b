"""Load a function from a student's script or notebook without running the script.

Only the definitions, imports and assignments that the function needs are run. Whatever else the
file does (loading data, plotting, submitting, importing what is not installed) never happens.
"""

import __future__

import ast
import builtins
import contextlib
import dis
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any

from pyported.files.text import decode_text
from pyported.runners import older_numpy
from pyported.syntax.python import TopLevel, loose, read_top_level

_PLOTTING = {"matplotlib", "mpl_toolkits", "seaborn", "IPython"}
_INTERACTIVE = ("breakpoint", "display", "input")  # with nobody there, they do nothing
# An override under this key makes each call in the server's place: harness(project, name, args).
# It gives what the call returned, and a value to add to its outputs.
HARNESS = "<harness>"
_NAME_LOADS = {dis.opmap["LOAD_GLOBAL"], dis.opmap["LOAD_NAME"]}


class _DoNothing:
    """Stands in for a plotting library: whatever is asked of it does nothing."""

    def __getattr__(self, name: str) -> "_DoNothing":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: object, **kwargs: object) -> "_DoNothing":
        return self

    def __getitem__(self, key: object) -> "_DoNothing":
        return self

    def __iter__(self) -> Iterator["_DoNothing"]:
        return iter((self, self))


class Project:
    """A program's files, loaded on demand.

    ``overrides`` replace or supply definitions, whatever their letter case and underscores.
    """

    def __init__(self, root: Path, main_file: str, overrides: Mapping[str, Any]) -> None:
        self.root = root
        self.main_file = root / main_file
        self.overrides = {loose(name): value for name, value in overrides.items()}
        self.modules: dict[Path, _Module] = {}
        self.builtins = vars(builtins) | {"xrange": range, "open": self.open_data}
        self.builtins |= dict.fromkeys(_INTERACTIVE, lambda *args, **kwargs: "")
        self.builtins["__import__"] = self.import_module
        # Gives what to run in a statement's place. Set it before any module is loaded.
        self.rewrite: Callable[[ast.stmt, Path], ast.stmt] = lambda statement, path: statement
        self.draws = False  # whether the code gets the real plotting libraries
        self.older_numpy = older_numpy.SWITCH in overrides
        if self.older_numpy:
            older_numpy.restore(self.builtins)

    def function(self, name: str) -> Callable[..., Any]:
        """The main file's own definition of ``name``, even if there is an override for it."""
        module = self.module(self.main_file)
        if name not in vars(module.public) and not module.run_bindings(name):
            raise NameError(f"{self.main_file.name} does not define {name}")
        function: Callable[..., Any] = vars(module.public)[name]
        return function

    def module(self, path: Path) -> "_Module":
        if path not in self.modules:
            source = _read(decode_text(path.read_bytes()), path, self.older_numpy)
            self.modules[path] = _Module(self, path, source)
        return self.modules[path]

    def import_module(
        self,
        name: str,
        importer: Mapping[str, Any] | None = None,
        local_names: object = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        """The code's ``__import__``. The program's own modules come first, and load on demand."""
        steps = name.split(".") if name else []
        here = Path((importer or {}).get("__file__", self.main_file)).parent
        for folder in (here, *here.parents):
            if not folder.is_relative_to(self.root):
                break
            if found := self._own_module(folder, steps, fromlist or ()):
                return found
        is_unwanted = steps and steps[0] in _PLOTTING and not self.draws
        if is_unwanted and sys._getframe(1).f_code.co_name == "<module>":
            return _DoNothing()
        try:
            return __import__(name, {}, {}, fromlist or ())
        except (ModuleNotFoundError, ValueError):
            if substitute := self._substitute(name, here, fromlist or ()):
                return substitute
            raise

    def _substitute(self, name: str, here: Path, fromlist: Sequence[str]) -> ModuleType | None:
        """What can stand in for a module that Python does not find."""
        for elsewhere in sorted(self.root.rglob(f"{name}.py")):  # added to sys.path, perhaps
            return self.module(elsewhere).public
        # An assignment's helper module is often not handed in. The overrides then supply its names.
        supplied = all(loose(item) in self.overrides or item == "*" for item in fromlist)
        if supplied and (fromlist or "util" in name.lower()):
            return _Module(self, here / f"{name}.py", TopLevel()).public
        return None

    def _own_module(self, folder: Path, steps: list[str], fromlist: Sequence[str]) -> Any:
        path = folder.joinpath(*steps)
        if steps and path.with_suffix(".py").is_file():
            found: Any = self.module(path.with_suffix(".py")).public
        elif fromlist and all((path / f"{item}.py").is_file() for item in fromlist):
            found = SimpleNamespace(**{i: self.module(path / f"{i}.py").public for i in fromlist})
        elif steps and (path / "__init__.py").is_file():
            found = self.module(path / "__init__.py").public
        else:
            return None
        for step in [] if fromlist else reversed(steps[1:]):
            found = SimpleNamespace(**{step: found})
        return found

    def open_data(self, file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
        """Like Octave, look for data beside the code, whichever folder the student had it in."""
        if "r" in mode and isinstance(file, str | Path) and not Path(file).exists():
            name = str(file).replace("\\", "/").rpartition("/")[2]
            places = (self.main_file.parent / file, self.root / name)
            file = next((place for place in places if place.is_file()), file)
        return open(file, mode, *args, **kwargs)  # noqa: PTH123


class _Module:
    def __init__(self, project: Project, path: Path, source: TopLevel) -> None:
        self.project = project
        self.path = path
        self.source = source
        self.visited: set[str] = set()
        self.public = ModuleType(__name__)  # a dataclass looks its module up in sys.modules
        self.namespace = vars(self.public)
        self.namespace.update(
            __file__=str(path), __builtins__=project.builtins, __getattr__=self.attribute
        )

    def attribute(self, name: str) -> Any:
        self.require(name)
        if name not in self.namespace:
            raise AttributeError(f"module {self.path.stem!r} has no attribute {name!r}")
        return self.namespace[name]

    def require(self, name: str) -> None:
        """Define ``name``, if possible: from an override, this file, or a star import."""
        if name in self.visited or name.startswith("__"):
            return
        self.visited.add(name)
        override = self.project.overrides.get(loose(name))
        # `import sigmoid` names a file, for which only a class can stand in.
        if override is not None and (isinstance(override, type) or not self._names_a_module(name)):
            self.namespace[name] = override
        elif not self.run_bindings(name):
            self._search_star_imports(name)

    def _names_a_module(self, name: str) -> bool:
        return any(isinstance(item, ast.Import) for item in self.source.bindings.get(name, ()))

    def run_bindings(self, name: str) -> bool:
        """Run the top-level statements that bind ``name``. Return whether it is now defined."""
        self.visited.add(name)
        defined = False
        for statement in self.source.bindings.get(name, ()):
            if isinstance(statement, SyntaxError):
                if not defined:
                    self.namespace[name] = _Broken(statement)
                continue
            assigns = isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign)
            if assigns and defined and not _wraps(statement, name):
                continue  # `predict = predict(theta, X)` further down the script
            try:
                self._run(statement)
                defined |= not assigns
            except Exception as error:
                if not assigns and name not in self.namespace:
                    self.namespace[name] = _Broken(error)
        return name in self.namespace

    def _run(self, statement: ast.stmt) -> None:
        statement = self.project.rewrite(statement, self.path)
        code, names = _compile(statement, self.path, self.project.older_numpy)
        for name in names:
            self.require(name)
            hides_builtin = name in self.project.builtins and name in self.namespace
            if hides_builtin and not callable(self.namespace[name]) and _calls(statement, name):
                del self.namespace[name]  # `sum = 0` further down the script
        exec(code, self.namespace)

    def _search_star_imports(self, name: str) -> None:
        for statement in reversed(self.source.star_imports):
            with contextlib.suppress(Exception):
                module = self.project.import_module(statement.module or "", self.namespace, {}, "*")
                if name in getattr(module, "__all__", [name]):
                    self.namespace[name] = getattr(module, name)
                    return


class _Broken:
    """A definition or import that failed. It costs only the code that goes on to use it."""

    def __init__(self, error: Exception) -> None:
        self._error = error

    def __call__(self, *args: object, **kwargs: object) -> None:
        raise self._error.with_traceback(None)

    def __getattr__(self, name: str) -> None:
        self()


# One author's jobs share a process, and would each parse and compile the same code again.
@lru_cache(maxsize=64)
def _read(text: str, path: Path, to_be_rewritten: bool) -> TopLevel:
    """``to_be_rewritten`` is only part of the cache's key, as rewriting changes the tree."""
    return read_top_level(text, str(path))


@lru_cache(maxsize=1024)
def _compile(statement: ast.stmt, path: Path, as_numpy_1: bool) -> tuple[CodeType, list[str]]:
    if as_numpy_1:
        statement = older_numpy.Rewriter().visit(statement)
    lazy_annotations = __future__.annotations.compiler_flag
    code = compile(ast.Module([statement], []), path, "exec", lazy_annotations)
    return code, list(_global_names(code))


def _wraps(statement: ast.stmt, name: str) -> bool:
    """Whether this is like ``sigmoid = np.vectorize(sigmoid)``."""
    match statement:
        case ast.Assign(value=ast.Call(args=[ast.Name(id=argument)])):
            return argument == name
    return False


def _calls(statement: ast.stmt, name: str) -> bool:
    called = (node.func for node in ast.walk(statement) if isinstance(node, ast.Call))
    return any(isinstance(function, ast.Name) and function.id == name for function in called)


def _global_names(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opcode in _NAME_LOADS)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)
