"""A real site: `moodcrowd serve`, on the database and broker that the environment names."""

import pytest

from benchmarks.site import running_site


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """Shared by the whole run, so give each study its own slug."""
    with running_site(tmp_path_factory.mktemp("site")) as running:
        yield running
        assert "Traceback" not in running.log.read_text(), running.log.read_text()[-5000:]


def pytest_collection_modifyitems(items):
    for item in items:
        if "site" in item.fixturenames:
            item.add_marker("live")
