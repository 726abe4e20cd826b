"""Octave's ``save -binary`` format, little-endian.

Both sides of a sandbox speak it: Octave reads and writes it natively, and it holds only data.
"""

from pyported.values.binary.read import decode_file, decode_variables
from pyported.values.binary.write import encode_file, encode_variable

__all__ = ["decode_file", "decode_variables", "encode_file", "encode_variable"]
