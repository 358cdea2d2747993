import os

import pytest


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keep the tests, and the processes that they start, out of the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(os.environ, "PARAVEC_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("PARAVEC_SCHEDULER", raising=False)
        yield


def pytest_collection_modifyitems(items):
    """Start with the longest file, so that a second process can do the others meanwhile."""
    items.sort(key=lambda item: item.path.name != "test_demo.py")
