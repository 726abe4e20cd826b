import pytest

from pyported.runners import Runner


@pytest.fixture(scope="session")
def runner():
    """As the commands have it, so that a job which writes a file costs no new worker."""
    with Runner(one_source=True) as sandboxed:
        yield sandboxed


@pytest.fixture(scope="module", autouse=True)
def _with_warm_workers(warm_workers):
    pass
