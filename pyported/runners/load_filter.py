"""Run as a script: load the seccomp filter in a file descriptor, then become a command."""

import ctypes
import os
import struct
import sys

_SET_SECCOMP, _FILTER_MODE, _SET_CHILD_SUBREAPER, _SET_NO_NEW_PRIVS = 22, 2, 36, 38
_STEP_BYTES = 8

if __name__ == "__main__":
    with os.fdopen(int(sys.argv[1]), "rb") as file:
        steps = ctypes.create_string_buffer(file.read())
    program = struct.pack("HP", len(steps) // _STEP_BYTES, ctypes.addressof(steps))
    prctl, word = ctypes.CDLL(None).prctl, ctypes.c_ulong
    prctl(_SET_CHILD_SUBREAPER, word(1))  # as process 1 does, the server inherits orphans
    prctl(_SET_NO_NEW_PRIVS, word(1), word(0), word(0), word(0))
    if prctl(_SET_SECCOMP, word(_FILTER_MODE), program):
        sys.exit("this system does not allow a seccomp filter")
    os.execv(sys.argv[2], sys.argv[2:])
