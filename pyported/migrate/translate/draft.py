"""One translation of a whole folder."""

import copy
import keyword
from collections.abc import Mapping, Sequence
from typing import Self

from pyported.migrate.sources import Folder, free_names
from pyported.migrate.trace import Source, Trace
from pyported.migrate.trace.figures import Clearing
from pyported.migrate.translate.builtins.plotting.windows import with_figures
from pyported.migrate.translate.model import Refusal, Translation
from pyported.migrate.translate.tidy import tidy
from pyported.migrate.translate.translator import Translator
from pyported.observe.octave.figures import Site


class Draft:
    """A formatted module for each of ``names``: its translation or, if it is refused, a stub.

    ``sources`` are the folder's, and the callers that were made to pass function handles.
    Every mapping here is keyed by the file's name in Octave.
    """

    def __init__(
        self,
        folder: Folder,
        sources: Mapping[str, Source],
        names: Sequence[str],
        trace: Trace,
        clearings: Mapping[Site, Clearing],
    ) -> None:
        self.translations: dict[str, Translation] = {}
        self.refusals: dict[str, Refusal] = {}
        self._folder = folder
        cleared = {name: with_figures(source, clearings) for name, source in sources.items()}
        translator = Translator(list(cleared.values()), trace)
        for name in names:
            try:
                if unreadable := folder.unreadable.get(name):
                    raise Refusal(f"this file: {unreadable.reason}", name, unreadable.line)
                self.translations[name] = translator.translate(cleared[name])
            except Refusal as refusal:
                self.refusals[name] = refusal
            except Exception as error:  # a fault with one file must not cost the others
                self.refusals[name] = Refusal(f"this file: pyported failed with {error!r}", name)
        self.modules = {name: self._module(name) for name in names}
        self._imports = {name: self._imported(name, sources[name]) for name in self.translations}
        texts = tidy({self.modules[name]: self._text(name) for name in names})
        self.texts = {name: texts[self.modules[name]] for name in names}

    def needs(self, name: str) -> list[str]:
        """``name``, then all that its Python imports, directly or not."""
        found = [name]
        for importer in found:
            found += [other for other in self._imports.get(importer, ()) if other not in found]
        return found

    def can_run(self, name: str) -> bool:
        return all(other in self.translations for other in self.needs(name))

    def draws(self, name: str) -> bool:
        return any(self.translations[n].draws for n in self.needs(name) if n in self.translations)

    def with_text(self, name: str, text: str) -> Self:
        """A copy in which one file's Python is replaced."""
        changed = copy.copy(self)
        changed.texts = self.texts | {name: text}
        return changed

    def _module(self, name: str) -> str:
        if name in self.translations:
            return self.translations[name].module
        return f"{name}_" if keyword.iskeyword(name) else name

    def _imported(self, name: str, source: Source) -> list[str]:
        siblings = {path.removesuffix(".m") for path in self.translations[name].siblings}
        return sorted(siblings | (free_names(source) & self._folder.unreadable.keys()))

    def _text(self, name: str) -> str:
        if name in self.translations:
            return self.translations[name].text
        _, octave = self._folder.originals.get(name, ("", ""))
        quoted = "".join(f"# {line}\n" for line in octave.replace("\0", "").splitlines())
        stop = f"raise NotImplementedError({f'{name}.m has not been translated'!r})"
        if name in self._folder.originals and self._folder.is_script(name):
            return f"{quoted}\n{stop}\n"
        return f"{quoted}\n\ndef {self.modules[name]}(*args):\n    {stop}\n"
