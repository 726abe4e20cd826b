from functools import cache

import pytest

from pyported.check import Checker
from pyported.course import open_assignment


@pytest.fixture(scope="session")
def checker(runner):
    return cache(lambda exercise: Checker(open_assignment(exercise), runner))
