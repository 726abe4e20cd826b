import pytest

from pyported.runners import Runner
from pyported.runners.sandbox import CHOICE


@pytest.fixture(scope="module", params=["bubblewrap", "older-bubblewrap", "landlock"])
def confined(request):
    """A runner in each kind of sandbox. Other runners that the module makes have that kind too."""
    with pytest.MonkeyPatch.context() as patch, Runner() as runner:
        patch.setenv(CHOICE, request.param)
        assert runner.sandbox_kind("python") == request.param
        yield runner
