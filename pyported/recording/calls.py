"""Log the calls that Octave code makes to chosen functions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib.resources import files as package_files

from pyported.runners.model import Call
from pyported.syntax.lexer import Token, tokenize
from pyported.values import Value

MAX_CALLS = 16  # for each function
MAX_BYTES = 20_000_000

_WRAPPER = """\
function varargout = {name}(varargin)
  wanted = __recorded_calls__("wanted", "{name}", varargin);
  varargout = {{}};
  [varargout{{1:nargout}}] = {original}(varargin{{:}});
  if wanted
    __recorded_calls__("keep", "{name}", varargin, varargout);
  end
end
"""


@dataclass(frozen=True)
class RecordedCall:
    args: tuple[Value, ...]
    values: tuple[Value, ...]
    # From Python, for each argument, the words that apply: none, list, integer, rank0 .. rank2.
    forms: tuple[str, ...] = ()

    @property
    def nargout(self) -> int:
        """How many outputs the caller took. A call as a statement takes the first, if any."""
        return len(self.values)

    @property
    def call(self) -> Call:
        return Call(self.args, self.nargout)


def sandboxed_file(name: str) -> bytes:
    return package_files("pyported.recording").joinpath("sandboxed", name).read_bytes()


def wrap(
    files: Mapping[str, bytes], names: Iterable[str], max_calls: int = MAX_CALLS
) -> dict[str, bytes]:
    """``files`` with a logging wrapper in the place of each ``name.m``.

    In Octave, ``__recorded_calls__()`` then returns the log, for ``read_log``.
    """
    log = sandboxed_file("__recorded_calls__.m")
    log = log.replace(b"MAX_CALLS", b"%d" % max_calls).replace(b"MAX_BYTES", b"%d" % MAX_BYTES)
    wrapped = {**files, "__recorded_calls__.m": log}
    for name in names:
        original = f"__recorded_{name}__"
        wrapped[f"{original}.m"] = renamed(files[f"{name}.m"], original)
        wrapped[f"{name}.m"] = _WRAPPER.format(name=name, original=original).encode()
    return wrapped


def renamed(source: bytes, name: str) -> bytes:
    """A function file with its first function called ``name``. A script is left as it is."""
    text = source.decode("latin-1")  # byte for byte
    header: list[Token] = []
    for token in tokenize(text):
        if header and token.kind in ("LPAREN", "NEWLINE", "SEMICOLON"):
            break
        if token.kind == "FUNCTION" or (header and token.kind == "NAME"):
            header.append(token)
        elif not header and token.kind not in ("COMMENT", "BLOCK_COMMENT", "NEWLINE", "ERROR"):
            break
    if len(header) < 2:
        return source
    return source[: header[-1].start] + name.encode() + source[header[-1].end :]


def read_log(log: Value) -> dict[str, list[RecordedCall]]:
    """The calls of each function that was called, in the order in which they returned."""
    calls: dict[str, list[RecordedCall]] = {}
    for entry in log.flat:
        name, args, values = entry.flat
        calls.setdefault(name, []).append(RecordedCall(tuple(args.flat), tuple(values.flat)))
    return calls
