import os
from pathlib import Path

# Test matrices are small, and threads would only fight the other test processes for cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from pyported.cli import main
from pyported.runners import Runner
from tests.idle_workers import IdleWorkers

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI everything that a test needs is installed, so a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def course_data():
    if "PYPORTED_COURSE_DATA" not in os.environ:
        pytest.skip("set PYPORTED_COURSE_DATA to a folder with the course's ex1/ .. ex8/ data")
    return Path(os.environ["PYPORTED_COURSE_DATA"]).resolve()


@pytest.fixture(scope="session")
def runner():
    with Runner() as sandboxed:
        yield sandboxed


@pytest.fixture(scope="session")
def cli():
    return lambda *args: CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


@pytest.fixture(scope="session")
def idle_workers():
    with IdleWorkers() as idle:
        yield idle


@pytest.fixture(scope="module")
def warm_workers(idle_workers):
    """Commands that run in this process take over the workers of earlier ones."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pyported.runners.runner.Worker", idle_workers.lend)
        yield
