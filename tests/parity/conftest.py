"""Fixtures over one oct2py session. Other folders' conftest files can import them."""

from functools import partial

import pytest

from tests.parity.reference import call_each, open_session


@pytest.fixture(scope="session")
def octave():
    """The Oct2Py object itself. Vectors go in as columns and everything comes back 2-D."""
    with open_session() as session:
        yield session


@pytest.fixture(scope="session")
def reference(octave):
    """``reference("linear/computeCost", [args, ...], nargout)``: a tuple of outputs for each."""
    return partial(call_each, octave)
