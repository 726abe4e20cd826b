"""The way into the translator. It gives emission the table of built-ins."""

from collections.abc import Sequence

from pyported.migrate.trace.model import Source, Trace
from pyported.migrate.translate.builtins import BUILTINS, IMPORTS
from pyported.migrate.translate.emit.module import Package
from pyported.migrate.translate.model import Refusal, Translation


class Translator:
    """Translates the files of one folder, given what a trace saw of them."""

    def __init__(self, sources: Sequence[Source], trace: Trace) -> None:
        self._package = Package(sources, trace, BUILTINS, IMPORTS)

    def translate(self, source: Source) -> Translation:
        """Raises `Refusal` for a file that holds something with no faithful translation."""
        try:
            return self._package.modules[source.name].translation()
        except RecursionError:
            raise Refusal("code with this many branches or levels", source.path, 1) from None
