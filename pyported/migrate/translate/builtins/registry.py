"""The table that each topic's module fills, and the ways to write an entry."""

from collections.abc import Callable, Collection
from dataclasses import replace

from pyported.migrate.kinds import Kind
from pyported.migrate.translate.builtins import operands
from pyported.migrate.translate.builtins.common import complex_if
from pyported.migrate.translate.builtins.safeguards import safeguarded
from pyported.migrate.translate.emit.code import Code, Trait, code
from pyported.migrate.translate.emit.ops.convert import as_float, as_number
from pyported.migrate.translate.emit.ops.strings import as_text
from pyported.migrate.translate.emit.table import Builtin, BuiltinCall, BuiltinRule

# How `define` and `delegate` convert an argument, by its letter.
_CONVERSIONS: dict[str, Callable[[Code], Code]] = {
    "x": as_number,  # numbers of any class, in any shape
    "d": operands.doubles,  # doubles in any shape, which Python may hold as integers
    "r": lambda value: operands.reals(operands.doubles(value)),  # the same, but real
    "n": operands.whole,  # one integer
    "v": lambda value: operands.vector(operands.doubles(value)),  # a 1-D array; a matrix is refused
    "f": lambda value: operands.vector(
        as_float(operands.only_doubles(value))
    ),  # the same, of floats
    "M": lambda value: operands.matrix(operands.doubles(value)),  # a 2-D array
    "F": lambda value: operands.matrix(operands.floats(value)),  # the same, of floats
    "s": as_text,
    "*": lambda value: value,
}
_Overload = Callable[[BuiltinCall, list[Code]], Code]  # it is given the converted arguments


class BuiltinTable:
    """Built-ins by their Octave names. A second entry for a name raises ``ValueError``."""

    def __init__(self, *parts: "BuiltinTable") -> None:
        self.entries: dict[str, Builtin] = {}
        self._overloads: dict[str, dict[int, tuple[str, _Overload]]] = {}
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
            # A graphics function notes the styles that it drops.
            guarded = rule if is_graphics else safeguarded(rule)
            for name in names:
                gives_floats = floats if isinstance(floats, bool) else name in floats
                self._add(name, Builtin(guarded, probed_argument, is_graphics, gives_floats))
            return rule

        return register

    def graphics(self, *names: str) -> Callable[[BuiltinRule], BuiltinRule]:
        """Like `builtin`, for functions that act on a figure."""
        return self.builtin(*names, is_graphics=True)

    def delegate(self, names: str, arguments: str, function: Callable[..., Code]) -> None:
        """Translate by ``function`` the calls with one argument for each letter of ``arguments``.

        ``names`` are separated by spaces, and each may have one entry for each argument count.
        """
        self._overload(names, arguments, lambda call, args: function(*args))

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
        """Like `delegate`, by a template, in which ``{name}`` stands for the name called.

        ``kind`` is the result's kind, or a function that finds it from the arguments' kinds.
        A float result becomes complex if an argument is complex. ``floats`` and ``trait`` become
        the result's `Code.has_floats` and `Code.origin`.
        """

        def rule(call: BuiltinCall, args: list[Code]) -> Code:
            # A conversion may change the type, but the result's shape follows the one in Octave.
            kinds = [
                replace(given.kind, type=arg.kind.type) if given.kind.is_number else arg.kind
                for given, arg in zip(call.args, args, strict=True)
            ]
            result = complex_if(kind if isinstance(kind, Kind) else kind(*kinds), *kinds)
            named = template.replace("{name}", call.name)
            return code(named, *args, kind=result, has_floats=floats, origin=trait)

        self._overload(names, arguments, rule)

    def _overload(self, names: str, arguments: str, rule: _Overload) -> None:
        for name in names.split():
            if name not in self._overloads:
                self._add(name, Builtin(safeguarded(self._by_argument_count)))
            overloads = self._overloads.setdefault(name, {})
            if len(arguments) in overloads:
                raise ValueError(f"the built-in {name} is defined twice")
            overloads[len(arguments)] = arguments, rule

    def _by_argument_count(self, call: BuiltinCall) -> Code:
        if len(call.args) not in self._overloads[call.name]:
            raise call.refuse(f"with {len(call.args)} arguments")
        letters, rule = self._overloads[call.name][len(call.args)]
        return rule(call, [_CONVERSIONS[k](arg) for k, arg in zip(letters, call.args, strict=True)])
