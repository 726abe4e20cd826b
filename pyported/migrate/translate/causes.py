"""Say why a line cannot be translated: what it needs, and where that may come from."""

from pathlib import PurePosixPath

from pyported.check.matlab_names import MATLAB_ONLY
from pyported.migrate.sources import Folder
from pyported.migrate.sources.names import defined_names, free_names
from pyported.migrate.trace import Source
from pyported.migrate.trace.nodes import call_of
from pyported.migrate.translate.builtins import BUILTINS
from pyported.migrate.translate.model import Refusal, UnknownName
from pyported.runners.octave_packages import package_named_in
from pyported.syntax import tree

_MOST_SETTERS = 2


class Causes:
    """For one file of a folder."""

    def __init__(self, folder: Folder, source: Source) -> None:
        self._folder, self._source = folder, source
        self.missing_files = " and ".join(_missing_files(source, folder))
        names = {*free_names(source), *defined_names(source)} - folder.originals.keys()
        self._errors = folder.octave_names.undefined(names) if folder.octave_names else {}
        inner = (node for function in source.tree.functions for node in function.body)
        self._nested = {node.name for node in inner if isinstance(node, tree.FunctionDefinition)}
        self._called = {
            call.base.id
            for node in tree.walk(source.tree)
            if isinstance(call := call_of(node) or node, tree.Index)
            and isinstance(call.base, tree.Name)
        }

    def is_variable(self, name: str) -> bool:
        """Whether an unknown name is more likely a variable than a function."""
        if name in self._nested:
            return False
        if name in defined_names(self._source) and name not in BUILTINS:
            return True
        if name not in self._errors or (self._needs(name) and name in self._called):
            return False
        return name not in self._called or bool(self.missing_files or self._setters(name))

    def construct(self, refusal: Refusal, has_run: bool) -> str:
        """What follows "cannot translate". ``has_run`` says whether Octave got past the line."""
        if isinstance(refusal, UnknownName):
            return f"`{refusal.name}`, {self._about(refusal.name)}"
        if self.missing_files and not has_run:
            return f"this line without {self.missing_files}, which is missing"
        return refusal.construct

    def _about(self, name: str) -> str:
        if self.is_variable(name):
            if self.missing_files:
                return f"a variable that may come from {self.missing_files}, which is missing"
            setters = " or ".join(self._setters(name)[:_MOST_SETTERS])
            return f"a variable from elsewhere{f', such as {setters}' if setters else ''}"
        if name in self._nested:
            return "a nested function whose shared variables cannot be passed to it"
        if needs := self._needs(name):
            return f"which needs {needs}"
        if name in self._errors:
            return "a function that is neither among these files nor in Octave"
        return "which has no translation in pyported"

    def _needs(self, name: str) -> str:
        error = self._errors.get(name, "")
        if package := package_named_in(error):
            return f"a toolbox (in Octave, the {package} package)"
        if error and (name in MATLAB_ONLY or "not yet implemented" in error):
            return "MATLAB itself or one of its toolboxes"
        return ""

    def _setters(self, name: str) -> list[str]:
        """The other scripts of the file's own folder that set the variable."""
        folder = self._folder
        home = folder.homes.get(self._source.name)
        return [
            folder.originals[other][0]
            for other, source in folder.sources.items()
            if other != self._source.name and other in folder.homes and source.tree.is_script
            if home and folder.homes[other].place == home.place and name in defined_names(source)
        ]


def _missing_files(source: Source, folder: Folder) -> list[str]:
    """The files that the code loads by name, and that the folder lacks."""
    present = {PurePosixPath(path).stem for path in folder.data}
    named, saved = [], set()
    for node in tree.walk(source.tree):
        match call_of(node) or node:
            case tree.Index(tree.Name("load" | "save" as action), args):
                texts = (
                    arg.value for arg in args if isinstance(arg, tree.String | tree.StringScalar)
                )
                file = PurePosixPath(next((text for text in texts if text[:1] != "-"), ""))
                if action == "save":
                    saved.add(file.stem)
                elif file.stem and file.stem not in present | saved:
                    named.append(str(file) if file.suffix else f"{file}.mat")
    return list(dict.fromkeys(named))
