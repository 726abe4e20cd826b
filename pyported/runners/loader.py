"""Load a function from a student's script or notebook without running all of the script.

Only the statements that the function depends on are run, in their order. Whatever else the file
does (loading data, plotting, submitting, importing what is not installed) never happens.
"""

import __future__

import ast
import builtins
import copy
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from pyported.files.notebooks import place_in_notebook
from pyported.runners import older_numpy
from pyported.runners.own_modules import OwnModules
from pyported.runners.time_limit import OutOfTime, time_limit
from pyported.syntax.python import Definition, Import, Statement, TopLevel, imported_name, loose
from pyported.syntax.python_slice import Slice

_PLOTTING = {"matplotlib", "mpl_toolkits", "seaborn", "IPython"}
_COMPUTING = ("matplotlib.path", "matplotlib.mlab", "matplotlib.colors", "matplotlib.tri")
_INTERACTIVE = ("breakpoint", "display", "input")  # with nobody there, they do nothing
# An override under this key makes each call in the server's place: harness(project, name, args).
# It gives what the call returned, and a value to add to its outputs.
HARNESS = "<harness>"
REAL_PLOTS = "<real plots>"  # with an override under this key, the code gets the real libraries
NOT_PLOTTED = "Its plotting calls were not made."  # the doubt that it leaves otherwise
OWN_FAILURE = "pyported itself failed as it ran this code"  # how the doubt about that begins
_LEAST_SECONDS = 0.05  # for a statement, once the top level's time is used up
_MAX_DOUBTS = 3

# One author's jobs share a process, so a long loop has to be waited for only once.
_too_slow: set[Statement] = set()


class _DoNothing:
    """Stands in for a plotting library or for IPython: whatever is asked of it does nothing."""

    __all__ = ()

    def __init__(self, on_call: Callable[[], None]) -> None:
        self.__on_call = on_call

    def __getattr__(self, name: str) -> "_DoNothing":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: object, **kwargs: object) -> "_DoNothing":
        self.__on_call()
        return self

    def __getitem__(self, key: object) -> "_DoNothing":
        return self

    def __setitem__(self, key: object, value: object) -> None:
        pass

    def __iter__(self) -> Iterator["_DoNothing"]:
        return iter((self, self))

    def __enter__(self) -> "_DoNothing":
        return self

    def __exit__(self, *exception: object) -> None:
        pass


class Project:
    """A program's files, from which one function is loaded.

    ``overrides`` replace or supply definitions, whatever their letter case and underscores.
    ``seconds`` limits the CPU time of the top-level statements, unless it is 0.
    """

    def __init__(
        self, root: Path, main_file: str, overrides: Mapping[str, Any], seconds: float = 0
    ) -> None:
        self.root = root
        self.main_file = root / main_file
        self.overrides = {loose(name): value for name, value in overrides.items()}
        self.seconds = seconds
        self.doubts: list[str] = []  # a sentence on each way in which a whole run may differ
        self.stand_in = _DoNothing(lambda: self.doubt(NOT_PLOTTED))
        self.builtins = vars(builtins) | {"xrange": range, "open": self.open_data}
        self.builtins |= dict.fromkeys(_INTERACTIVE, lambda *args, **kwargs: "")
        self.builtins |= {"__import__": self.import_module, "get_ipython": lambda: self.stand_in}
        # Gives what to run in a statement's place. Set it before any module is loaded.
        self.rewrite: Callable[[ast.stmt, Path], ast.stmt] = lambda statement, path: statement
        self.draws = REAL_PLOTS in overrides  # whether the code gets the real plotting libraries
        self.older_numpy = older_numpy.SWITCH in overrides
        if self.older_numpy:
            older_numpy.restore(self.builtins)
        self._files = OwnModules(root)
        self._modules: dict[Path, _Module] = {}
        self._slice: Slice | None = None
        self._name = ""

    def function(self, name: str) -> Callable[..., Any]:
        """The main file's own definition of ``name``, even if there is an override for it."""
        with self.own_work():
            if name != self._name:
                self._name, self._modules = name, {}
                main = self._files.source(self.main_file)
                try:
                    self._slice = Slice(main, name, self._imported_by, self.is_supplied)
                except RecursionError:
                    self._slice = None  # calls nest too deeply to follow, so all of the file runs
            namespace = vars(self._module(self.main_file))
        if name not in namespace:
            raise NameError(f"{self.main_file.name} does not define {name}")
        function: Callable[..., Any] = namespace[name]
        return function

    def doubt(self, sentence: str) -> None:
        if sentence not in self.doubts and len(self.doubts) < _MAX_DOUBTS:
            self.doubts.append(sentence)

    @contextmanager
    def own_work(self) -> Iterator[None]:
        """An error in this block is pyported's. It leaves a doubt, even if the code catches it."""
        try:
            yield
        except Exception as error:
            self.doubt(f"{OWN_FAILURE}: {type(error).__name__}.")
            raise

    def is_supplied(self, source: TopLevel, name: str) -> bool:
        """Whether an override gives this name its value in that module."""
        if loose(name) not in self.overrides:
            return False
        if name == self._name and self._files.paths.get(source) == self.main_file:
            return False
        # `import sigmoid` names a file, for which only a class can stand in.
        is_module = any(isinstance(s.node, ast.Import) for s in source.bindings.get(name, ()))
        return not is_module or isinstance(self.overrides[loose(name)], type)

    def _imported_by(self, source: TopLevel, node: Import) -> list[TopLevel]:
        importer = self._files.paths[source]
        if isinstance(node, ast.Import):
            paths = [p for each in node.names for p in self._files.find(importer, each.name, (), 0)]
        else:
            items = [alias.name for alias in node.names]
            paths = self._files.find(importer, node.module or "", items, node.level)
            paths += self._files.submodules(paths[-1], items).values() if paths else ()
        return list(map(self._files.source, paths))

    def _module(self, path: Path) -> ModuleType:
        if path not in self._modules:
            self._modules[path] = _Module(self, path, self._files.source(path), self._slice)
            self._modules[path].load()
        return self._modules[path].public

    def import_module(
        self,
        name: str,
        importer: Mapping[str, Any] | None = None,
        local_names: object = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        """The code's ``__import__``. The program's own modules come first."""
        here, items = Path((importer or {}).get("__file__", self.main_file)), fromlist or ()
        with self.own_work():
            if paths := self._files.find(here, name, items, level):
                return self._import_own(paths, name.split("."), items)
        is_unwanted = name.partition(".")[0] in _PLOTTING and not name.startswith(_COMPUTING)
        if is_unwanted and not self.draws and sys._getframe(1).f_code.co_name == "<module>":
            return self.stand_in
        try:
            with time_limit(0):
                return __import__(name, {}, {}, items)
        except (ModuleNotFoundError, ValueError):
            if level and (paths := self._files.find(here, name or items[0], items, 0)):
                return self._module(paths[-1])  # a package's files were handed in loose
            # An assignment's helper module is often not handed in. The overrides then supply it.
            supplied = all(loose(item) in self.overrides or item == "*" for item in items)
            if supplied and ("util" in name.lower() or (items and "*" not in items)):
                return _Module(self, here.with_name(f"{name}.py"), TopLevel(), None).public
            if sys._getframe(1).f_code.co_exceptiontable:  # a `try` may hide the error
                self.doubt(f"It tries to import {name}, which is not installed here.")
            raise

    def _import_own(self, paths: Sequence[Path], steps: list[str], items: Sequence[str]) -> Any:
        modules = list(map(self._module, paths))
        for package, step, module in zip(modules, steps[1:], modules[1:], strict=False):
            vars(package).setdefault(step, module)
        for item, path in self._files.submodules(paths[-1], items).items():
            if item not in vars(modules[-1]):
                vars(modules[-1]).setdefault(item, self._module(path))
        return modules[-1] if items else modules[0]

    def open_data(self, file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
        """Like Octave, look for data beside the code, whichever folder the student had it in."""
        if "r" in mode and isinstance(file, str | Path) and not Path(file).exists():
            name = str(file).replace("\\", "/").rpartition("/")[2]
            places = (self.main_file.parent / file, self.main_file.parent / name, self.root / name)
            file = next((place for place in places if place.is_file()), file)
        return open(file, mode, *args, **kwargs)  # noqa: PTH123


class _Module:
    """One file. It runs its part of the slice, or all of itself if no slice foresaw its import."""

    def __init__(self, project: Project, path: Path, source: TopLevel, part: Slice | None) -> None:
        self._project = project
        self._path = path
        self._source = source
        self._slice = part if part and source in part.names else None
        self._functions: dict[str, Any] = {}  # the last callable value of each name that is called
        needed = self._slice.names[source] if self._slice else source.bindings
        self._called = self._slice.called.intersection(needed) if self._slice else set()
        self._supplied = {
            name: project.overrides[loose(name)]
            for name in needed
            if project.is_supplied(source, name)
        }
        # A dataclass looks its module up in sys.modules.
        self.public = ModuleType("__main__" if source.is_notebook else __name__)
        self._namespace = vars(self.public)
        self._namespace.update(self._supplied, __file__=str(path), __getattr__=self._attribute)
        self._namespace["__builtins__"] = project.builtins

    def _attribute(self, name: str) -> Any:
        if name.startswith("__") or loose(name) not in self._project.overrides:
            raise AttributeError(f"module {self._path.stem!r} has no attribute {name!r}")
        return self._project.overrides[loose(name)]

    def load(self) -> None:
        pending = [each for each in reversed(self._source.statements) if not each.parent]
        while pending:
            statement = pending.pop()
            if statement in self._slice.kept if self._slice else not statement.is_fallback:
                pending += reversed(self._attempt(statement))
                self._namespace.update(self._supplied)
                callables = (name for name in self._called if callable(self._namespace.get(name)))
                self._functions |= {name: self._namespace[name] for name in callables}
        self._restore_functions()
        if self._slice:
            self._supply_missing_names(self._slice)
            self._doubt_the_slice(self._slice)

    def _attempt(self, statement: Statement) -> list[Statement]:
        """Run it, and go on whatever happens. For an ``if``, give the statements to run next."""
        project, started = self._project, time.process_time()
        is_timed = project.seconds and not isinstance(statement.node, Import | Definition)
        seconds = _LEAST_SECONDS if statement in _too_slow else project.seconds
        try:
            with time_limit(seconds if is_timed else 0):
                return self._run(statement)
        except OutOfTime:
            _too_slow.add(statement)
            project.doubt(f"It depends on {self._place(statement)}, which was stopped as too slow.")
        except (Exception, SystemExit) as error:
            self._note_failure(statement, error)
        finally:
            if is_timed:
                spent = time.process_time() - started
                project.seconds = max(project.seconds - spent, _LEAST_SECONDS)
        return []

    def _run(self, statement: Statement) -> list[Statement]:
        node, project = statement.node, self._project
        if statement.error:
            raise statement.error
        if isinstance(node, ast.If):
            test = compile(ast.Expression(node.test), self._path, "eval")
            branch = node.body if eval(test, self._namespace) else node.orelse
            return [child for child in statement.children if child.node in branch]
        with project.own_work():
            node = self._slice.pruned(statement) if self._slice else node
            node = project.rewrite(node, self._path)
        exec(_compile(node, self._path, project.older_numpy), self._namespace)
        return []

    def _note_failure(self, statement: Statement, error: BaseException) -> None:
        """A failed import or definition speaks for itself when it is used. Others leave a doubt."""
        node, bindings, names = statement.node, self._source.bindings, []
        if statement.error:
            names = [name for name in bindings if statement in bindings[name]]
        elif isinstance(node, Import):
            names = [imported_name(node.names[0])]
        elif isinstance(node, Definition):
            names = [node.name]
        for name in names:
            self._namespace.setdefault(name, _Broken(error))
        is_setting = self._slice and statement in self._slice.settings
        if not (isinstance(node, Import) or statement.error or is_setting):
            cause = type(error).__name__
            self._project.doubt(f"It depends on {self._place(statement)}, which fails: {cause}.")

    def _restore_functions(self) -> None:
        """Undo the likes of ``sum = 0`` further down the script, after the calls that worked."""
        for name in self._called & self._namespace.keys():
            if callable(self._namespace[name]):
                continue
            if name in self._functions:
                self._namespace[name] = self._functions[name]
            elif name in self._project.builtins:
                del self._namespace[name]

    def _supply_missing_names(self, part: Slice) -> None:
        """A name that nothing defined may be from a star import that failed or was left out."""
        missing = part.names[self._source] - self._namespace.keys() - self._project.builtins.keys()
        failure = self._namespace.pop("*", None)
        for statement in part.kept.intersection(self._source.star_imports):
            if (getattr(statement.node, "module", "") or "").partition(".")[0] in _PLOTTING:
                self._namespace.update(dict.fromkeys(missing - {"__all__"}, self._project.stand_in))
        if failure and missing and self._path == self._project.main_file:
            self._project.doubt(f"It may take {min(missing)} from a star import that fails.")

    def _doubt_the_slice(self, part: Slice) -> None:
        for statement, source in part.withheld.items():
            if source is self._source and statement not in part.kept:
                self._project.doubt(
                    f"It may depend on {self._place(statement)}, which was not run."
                )
        for name in sorted(part.names[self._source]) if self._source.is_notebook else ():
            if places := self._differing_versions(part.changes[self._source, name]):
                self._project.doubt(f"There are differing versions of {name}, in {places}.")

    def _differing_versions(self, changes: set[Statement]) -> str:
        """The cells that give a name rival values, which their author may have run in any order."""
        ordered = sorted(changes, key=lambda statement: statement.number)
        if len(ordered) < 2 or all(isinstance(each.node, Import) for each in ordered):
            return ""
        cells: dict[str, list[str]] = {}
        for statement in ordered:
            cell = place_in_notebook(self._source.text, statement.node.lineno).partition(",")[0]
            cells.setdefault(cell, []).append(ast.dump(statement.node))
        defined = {
            ast.dump(s.node) for s in ordered if isinstance(s.node, Definition) and not s.parent
        }
        is_disputed = len(defined) > 1 or len(set(map(tuple, cells.values()))) > 1
        return " and ".join(list(cells)[-3:]) if is_disputed else ""

    def _place(self, statement: Statement) -> str:
        place = place_in_notebook(self._source.text, statement.node.lineno)
        return f"{place} of {self._path.name}"


class _Broken:
    """A definition or import that failed. It costs only the code that goes on to use it."""

    def __init__(self, error: BaseException) -> None:
        self._error = error

    def __call__(self, *args: object, **kwargs: object) -> None:
        raise self._error.with_traceback(None)

    def __getattr__(self, name: str) -> None:
        self()


@lru_cache(maxsize=1024)
def _compile(statement: ast.stmt, path: Path, as_numpy_1: bool) -> CodeType:
    if as_numpy_1:
        statement = older_numpy.Rewriter().visit(copy.deepcopy(statement))
    lazy_annotations = __future__.annotations.compiler_flag
    code: CodeType = compile(ast.Module([statement], []), path, "exec", lazy_annotations)
    return code
