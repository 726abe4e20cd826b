"""One translation of a whole folder."""

import copy
import keyword
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Self

from pyported.migrate.sources import Folder, free_names
from pyported.migrate.trace import Source, Trace
from pyported.migrate.trace.figures import Clearing
from pyported.migrate.translate import standalone
from pyported.migrate.translate.builtins.plotting.display_only import without_display_values
from pyported.migrate.translate.builtins.plotting.windows import with_figures
from pyported.migrate.translate.causes import Causes
from pyported.migrate.translate.emit.python.helpers import helpers_named_in, shared_module
from pyported.migrate.translate.holes import Holes
from pyported.migrate.translate.model import Refusal, Translation
from pyported.migrate.translate.tidy import tidy
from pyported.migrate.translate.translator import Translator
from pyported.observe.octave.figures import Site

# Threads could not translate any faster together, so the translator need not be safe for them.
_TRANSLATING = threading.Lock()


def load_helpers() -> None:
    """Read the helpers' definitions now, which takes longer than translating a short file."""
    with _TRANSLATING:
        standalone.definitions()


class Draft:
    """A formatted module for each of ``names``. One that is refused has holes, or else is a stub.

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
        self.unfinished: dict[str, Translation] = {}  # the refused files that have only holes
        self.holes: dict[str, list[Refusal]] = {}
        self._folder = folder
        with _TRANSLATING:
            self._translate(sources, names, trace, clearings)
        written = self._written = self.translations | self.unfinished
        self.modules = {name: self._module(name) for name in names}
        self._imports = {name: self._imported(written[name], sources[name]) for name in written}
        texts = {self.modules[name]: self._text(name) for name in names}
        self.helpers = shared_module(helpers_named_in(texts.values()))
        texts = tidy(texts)
        self.texts = {name: texts[self.modules[name]] for name in names}

    def _translate(
        self,
        sources: Mapping[str, Source],
        names: Sequence[str],
        trace: Trace,
        clearings: Mapping[Site, Clearing],
    ) -> None:
        cleared = {
            name: without_display_values(with_figures(source, clearings), sources)
            for name, source in sources.items()
        }
        holes = Holes(trace)
        translator = Translator(list(cleared.values()), trace, holes.builtins)
        for name in names:
            with self._noting_refusal(name):
                if unreadable := self._folder.unreadable.get(name):
                    raise Refusal(f"this file: {unreadable.reason}", name, unreadable.line)
                self.translations[name] = translator.translate(cleared[name])
        # A function with holes has a signature of its own, so its callers are translated after it.
        for name in self._resting_on_refusals(cleared):
            with self._noting_refusal(name):
                self._translate_around_holes(cleared[name], translator, holes)

    @contextmanager
    def _noting_refusal(self, name: str) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.refusals.setdefault(name, refusal)
        except Exception as error:  # a fault with one file must not cost the others
            failure = Refusal(f"this file: pyported failed with {error!r}", name)
            self.refusals.setdefault(name, failure)

    def _resting_on_refusals(self, sources: Mapping[str, Source]) -> list[str]:
        """The refused files and those that call them, callees first."""
        refused = self.refusals.keys() & sources.keys()
        names = (
            name for name in [*self.translations, *self.refusals] if refused and name in sources
        )
        called = {name: self._folder.with_callees([name]) for name in names}
        for name in called.keys() - self._folder.sources.keys():  # it passes handles
            called[name] |= self._folder.with_callees(list(free_names(sources[name])))
        return sorted((n for n in called if called[n] & refused), key=lambda n: len(called[n]))

    def _translate_around_holes(self, source: Source, translator: Translator, holes: Holes) -> None:
        name = source.name
        self.translations.pop(name, None)
        causes = Causes(self._folder, source)
        translation, refusals = holes.translate_around(source, translator.translate_anew, causes)
        if refusals:
            self.unfinished[name], self.holes[name] = translation, refusals
            self.refusals[name] = refusals[0]
        else:
            self.translations[name] = translation
            self.refusals.pop(name, None)

    def as_if_finished(self) -> Self:
        """A copy that tells how each file is to be called, once its holes are filled."""
        finished = copy.copy(self)
        finished.translations = self.translations | self.unfinished
        return finished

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
        if name in self._written:
            return self._written[name].module
        return f"{name}_" if keyword.iskeyword(name) else name

    def _imported(self, translation: Translation, source: Source) -> list[str]:
        siblings = {path.removesuffix(".m") for path in translation.siblings}
        return sorted(siblings | (free_names(source) & self._folder.unreadable.keys()))

    def _text(self, name: str) -> str:
        if name in self._written:
            return self._written[name].short_text
        _, octave = self._folder.originals.get(name, ("", ""))
        quoted = "".join(f"# {line}\n" for line in octave.replace("\0", "").splitlines())
        stop = f"raise NotImplementedError({f'{name}.m has not been translated'!r})"
        if name in self._folder.originals and self._folder.is_script(name):
            return f"{quoted}\n{stop}\n"
        return f"{quoted}\n\ndef {self.modules[name]}(*args):\n    {stop}\n"
