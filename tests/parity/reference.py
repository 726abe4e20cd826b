"""octave_ref in real Octave, through oct2py."""

from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from pyported.runners.installation import find_octave
from pyported.values import Handle
from pyported.values.convert import to_octave

HERE = Path(__file__).parent
OCTAVE_REF = HERE.parents[1] / "octave_ref"


@contextmanager
def open_session():
    """An oct2py session in the Octave that pyported would choose, with octave_ref on its path."""
    found = find_octave()
    with pytest.MonkeyPatch.context() as patch:
        # Only while Octave starts: conda's settings would break any other Octave.
        for name, value in {**found.env, "OCTAVE_EXECUTABLE": str(found.executable)}.items():
            patch.setenv(name, value)
        import oct2py

        oct2py.octave.exit()  # importing starts a session of its own
        session = oct2py.Oct2Py(timeout=120, oned_as="column", keep_matlab_shapes=True)
    try:
        session.addpath(*map(str, [HERE, *sorted(OCTAVE_REF.glob("*/"))]), nout=0)
        yield session
    finally:
        session.exit()


def call_each(session, function, calls, nargout=1):
    """The outputs of ``function`` ("linear/computeCost", or a Path) for each tuple of arguments.

    Everything travels in structs, whose fields oct2py neither merges nor squeezes.
    """
    file = function if isinstance(function, Path) else OCTAVE_REF / f"{function}.m"
    sent = {
        f"call{k}": {"count": len(args)} | {f"arg{i}": _sendable(a) for i, a in enumerate(args, 1)}
        for k, args in enumerate(calls, 1)
    }
    results = session.feval("callEach", str(file), sent, nargout, nout=1)
    if "error" in results:
        raise RuntimeError(f"{function}, {results['error']}")
    return [
        tuple(_received(results[f"call{k}_{i}"]) for i in range(1, nargout + 1))
        for k in range(1, len(sent) + 1)
    ]


def _sendable(value):
    if isinstance(value, Handle):
        return {"handle": value.octave}
    if isinstance(value, str) and not value.isascii():
        # oct2py would cut the text off after as many bytes as it has characters.
        return {"bytes": np.frombuffer(value.encode(), np.uint8)}
    return tuple(value) if isinstance(value, list) else to_octave(value)


def _received(value):
    return np.zeros((0, 0)) if isinstance(value, list) and not value else value
