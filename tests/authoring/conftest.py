import pytest

from pyported.authoring import search


@pytest.fixture
def small_search(monkeypatch):
    """For tests of `init` that are not about its fresh cases."""
    monkeypatch.setattr(search, "budget_for", lambda *args: search.Budget(2, 1, 0, (2,)))


@pytest.fixture(scope="module", autouse=True)
def _with_warm_workers(warm_workers):
    pass
