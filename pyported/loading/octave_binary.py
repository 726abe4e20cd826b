"""Octave's ``save -binary`` format, with text as people read it and objects passed over."""

import math
import struct

import numpy as np

from pyported.errors import InputError
from pyported.loading.variables import HOLDS_OBJECT, Variables, text_of_codes
from pyported.values import Value
from pyported.values.binary.layout import HEADER
from pyported.values.binary.read import Reader


def decode_octave_binary(data: bytes) -> Variables:
    if not data.startswith(HEADER):
        raise InputError("the file is damaged, or was not written on a little-endian machine")
    try:
        return FileReader(data, len(HEADER)).variables()
    except InputError:
        raise
    except (struct.error, ValueError, IndexError, OverflowError, TypeError) as error:
        raise InputError(f"the data is damaged or cut short ({error})") from error


class FileReader(Reader):
    """Reads a user's file. ``Reader`` itself keeps the bytes of text, for comparing."""

    _met_object = False

    def variables(self) -> Variables:
        variables = Variables()
        while not self.at_end():
            self._met_object = False
            name, value = self.variable(depth=0)
            if self._met_object:
                variables.unreadable[name] = HOLDS_OBJECT
            else:
                variables[name] = value
        return variables

    def at_end(self) -> bool:
        return self.position >= len(self.data)

    def value(self, kind: str, depth: int) -> Value:
        if kind not in ("class", "onCleanup"):
            return super().value(kind, depth)
        self._met_object = True
        if kind == "onCleanup":  # saved with no contents
            return {}
        self.class_name()
        return self.fields(self.count(), depth)

    def class_name(self) -> str:
        return self.text()

    def characters(self) -> Value:
        shape = self.shape()
        codes = np.frombuffer(self.take(math.prod(shape)), np.uint8)
        return text_of_codes(codes.reshape(shape, order="F"))
