"""The way into the translator. It gives emission the table of built-ins."""

from collections.abc import Mapping, Sequence

from pyported.migrate.trace.model import Source, Trace
from pyported.migrate.translate.builtins import BUILTINS, IMPORTS
from pyported.migrate.translate.emit.module import Module, Package
from pyported.migrate.translate.emit.table import Builtin
from pyported.migrate.translate.model import Refusal, Translation


class Translator:
    """Translates the files of one folder, given what a trace saw of them."""

    def __init__(
        self, sources: Sequence[Source], trace: Trace, more: Mapping[str, Builtin] = {}
    ) -> None:
        """``more`` adds to the table of built-ins."""
        self._package = Package(sources, trace, {**BUILTINS, **more}, IMPORTS)

    def translate_anew(self, source: Source, is_trial: bool) -> Translation:
        """Like ``translate``, for a file that has changed, or that calls one that has.

        A trial is quicker: it keeps the unchanged functions, even if they call a changed one.
        """
        module = Module(self._package, source)
        if is_trial:
            module.reuse_functions(self._package.modules[source.name])
        self._package.modules[source.name] = module
        return self.translate(source)

    def translate(self, source: Source) -> Translation:
        """Raises `Refusal` for a file that holds something with no faithful translation."""
        try:
            return self._package.modules[source.name].translation()
        except RecursionError:
            raise Refusal("code with this many branches or levels", source.path, 1) from None
