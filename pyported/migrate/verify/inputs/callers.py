"""A function handle cannot be passed to Python, so it is written into a caller and translated."""

from collections.abc import Mapping

from pyported.cases.octave_arguments import Args, as_case
from pyported.values import Handle, Value
from pyported.values.walk import leaves


def has_handles(args: Args) -> bool:
    return any(isinstance(leaf, Handle) for _, leaf in leaves(args))


def caller_for(function: str, args: Args, nargout: int) -> tuple[str, Args] | None:
    """The text of a function called CALLER that makes the call, and its arguments, all data."""
    data: dict[str, Value] = {}
    steps: list[str] = []

    def bind(name: str, value: Value) -> None:
        if isinstance(value, Handle):
            for captured_name, captured in value.captured.items():
                bind(captured_name, captured)
            steps.append(f"{name} = {value.octave};")
        elif isinstance(value, Mapping):
            handles = {field: item for field, item in value.items() if isinstance(item, Handle)}
            data[name] = {field: item for field, item in value.items() if field not in handles}
            for field, handle in handles.items():
                bind(f"{name}.{field}", handle)
        else:
            data[name] = value

    names = [f"argument{position + 1}" for position in range(len(args))]
    for name, value in zip(names, args, strict=True):
        bind(name, value)
    if has_handles(tuple(data.values())):
        return None
    outputs = ", ".join(f"output{position + 1}" for position in range(nargout))
    results = f"[{outputs}] = " if outputs else ""
    lines = [f"function {results}CALLER({', '.join(data)})", *steps]
    lines += [f"{results}{function}({', '.join(names)});", "end", ""]
    given = dict(zip(names, args, strict=True))
    return "\n".join(lines), as_case(tuple(data.values()), tuple(map(given.get, data)))
