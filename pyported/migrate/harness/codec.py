"""Trials and runs as JSON that keeps Python's types. Reading it runs no code."""

import base64
import json
from dataclasses import fields
from typing import Any

import numpy as np

from pyported.observe.model import Observation, PlottedSeries, PythonRun, Search, SolverCall
from pyported.values import Array

from .model import PortCall, Trial

# Users' recorded tests hold these tags.
_CLASSES = {
    "Mark": PlottedSeries,
    "Observation": Observation,
    "PortCall": PortCall,
    "PythonRun": PythonRun,
    "Search": Search,
    "SolverCall": SolverCall,
    "Trial": Trial,
}
_TAGS = {kind: tag for tag, kind in _CLASSES.items()}
_LONGEST_READABLE_ARRAY = 100


def dumps(value: Any) -> str:
    """JSON in which each object has an "is" tag that names its Python type."""
    return json.dumps(_encoded(value), separators=(",", ":"))


def loads(text: str) -> Any:
    return json.loads(text, object_hook=_decoded)


def _encoded(value: Any) -> Any:
    if type(value) in _TAGS:
        members = {item.name: _encoded(getattr(value, item.name)) for item in fields(value)}
        return {"is": _TAGS[type(value)], **members}
    if isinstance(value, np.generic):
        return {"is": "scalar", "value": _encoded(np.asarray(value))}
    if isinstance(value, np.ndarray):
        return {"is": "array", "type": value.dtype.name, "shape": value.shape, **_contents(value)}
    if isinstance(value, list):
        return [_encoded(item) for item in value]
    if isinstance(value, tuple):
        return {"is": "tuple", "items": _encoded(list(value))}
    if isinstance(value, dict):
        return {"is": "dict", "items": [[key, _encoded(item)] for key, item in value.items()]}
    if isinstance(value, complex):
        return {"is": "complex", "parts": [value.real, value.imag]}
    return value


def _contents(array: Array) -> dict[str, Any]:
    if array.dtype.kind == "U":
        return {"type": "str", "items": array.ravel().tolist()}
    if array.dtype == object or array.size <= _LONGEST_READABLE_ARRAY:
        return {"items": _encoded(array.ravel().tolist())}
    little_endian = array.astype(array.dtype.newbyteorder("<"), copy=False)
    return {"bytes": base64.b64encode(little_endian.tobytes()).decode()}


def _decoded(members: dict[str, Any]) -> Any:
    match members.pop("is"):
        case "array":
            return _array(members).reshape(members["shape"])
        case "scalar":
            return members["value"][()]
        case "tuple":
            return tuple(members["items"])
        case "dict":
            return dict(members["items"])
        case "complex":
            return complex(*members["parts"])
        case name:
            return _CLASSES[name](**members)


def _array(members: dict[str, Any]) -> Array:
    dtype = np.dtype(members["type"])
    if "bytes" in members:
        raw = base64.b64decode(members["bytes"])
        return np.frombuffer(raw, dtype.newbyteorder("<")).astype(dtype)
    items = members["items"]
    return np.fromiter(items, object, len(items)) if dtype.kind == "O" else np.array(items, dtype)
