from functools import cache

import pytest

from pyported.assignments import load_assignment
from pyported.check import Checker


@pytest.fixture(scope="session")
def checker(runner):
    return cache(lambda exercise: Checker(load_assignment(exercise), runner))
