"""The table that each topic's module fills, and the two ways to write an entry."""

from collections.abc import Callable, Collection

from pyported.migrate.kinds import Kind
from pyported.migrate.translate.builtins.common import complex_if
from pyported.migrate.translate.emit.code import Code, Trait, code
from pyported.migrate.translate.emit.ops.convert import (
    as_count,
    as_float,
    as_matrix,
    as_number,
    flattened,
)
from pyported.migrate.translate.emit.ops.strings import as_text
from pyported.migrate.translate.emit.table import Builtin, BuiltinCall, BuiltinRule

# How `define` converts an argument, by its letter.
_CONVERSIONS: dict[str, Callable[[Code], Code]] = {
    "x": as_number,  # numbers in any shape
    "n": as_count,  # one integer
    "v": lambda value: flattened(as_number(value)),  # a 1-D array
    "M": lambda value: as_matrix(as_number(value)),  # a 2-D array
    "F": lambda value: as_float(as_matrix(as_number(value))),  # a 2-D array of floats
    "s": as_text,
    "*": lambda value: value,
}


class BuiltinTable:
    """Built-ins by their Octave names. A second entry for a name raises ``ValueError``."""

    def __init__(self, *parts: "BuiltinTable") -> None:
        self.entries: dict[str, Builtin] = {}
        self._overloads: dict[str, dict[int, Callable[[BuiltinCall], Code]]] = {}
        for part in parts:
            for name, entry in part.entries.items():
                self._add(name, entry)

    def _add(self, name: str, entry: Builtin) -> None:
        if name in self.entries:
            raise ValueError(f"the built-in {name} is defined twice")
        self.entries[name] = entry

    def builtin(
        self,
        *names: str,
        probed_argument: int | None = None,
        is_graphics: bool = False,
        floats: bool | Collection[str] = False,
    ) -> Callable[[BuiltinRule], BuiltinRule]:
        """Make the decorated function the rule for ``names``. `Builtin` explains the options.

        ``floats`` is True if all of ``names`` give floats, or else lists those that do.
        """

        def register(rule: BuiltinRule) -> BuiltinRule:
            for name in names:
                gives_floats = floats if isinstance(floats, bool) else name in floats
                self._add(name, Builtin(rule, probed_argument, is_graphics, gives_floats))
            return rule

        return register

    def graphics(self, *names: str) -> Callable[[BuiltinRule], BuiltinRule]:
        """Like `builtin`, for functions that act on a figure."""
        return self.builtin(*names, is_graphics=True)

    def define(
        self,
        names: str,
        arguments: str,
        template: str,
        kind: Kind | Callable[..., Kind],
        *,
        floats: bool = False,
        trait: Trait | None = None,
    ) -> None:
        """Translate by ``template`` the calls with one argument for each letter of ``arguments``.

        ``names`` are separated by spaces, and each may be defined once for each argument count.
        ``kind`` is the result's kind, or a function that finds it from the arguments' kinds.
        A float result becomes complex if an argument is complex. ``floats`` and ``trait`` become
        the result's `Code.has_floats` and `Code.origin`.
        """

        def rule(call: BuiltinCall) -> Code:
            pairs = zip(arguments, call.args, strict=True)
            args = [_CONVERSIONS[letter](arg) for letter, arg in pairs]
            kinds = [arg.kind for arg in call.args]
            result = kind if isinstance(kind, Kind) else kind(*kinds)
            result = complex_if(result, *kinds)
            return code(template, *args, kind=result, has_floats=floats, origin=trait)

        for name in names.split():
            if name not in self._overloads:
                self._add(name, Builtin(self._by_argument_count))
            overloads = self._overloads.setdefault(name, {})
            if len(arguments) in overloads:
                raise ValueError(f"the built-in {name} is defined twice")
            overloads[len(arguments)] = rule

    def _by_argument_count(self, call: BuiltinCall) -> Code:
        rule = self._overloads[call.name].get(len(call.args))
        if rule is None:
            raise call.refuse(f"with {len(call.args)} arguments")
        return rule(call)
