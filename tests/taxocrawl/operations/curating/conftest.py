import pytest

from taxocrawl.workspace import Workspace


@pytest.fixture
def colleague(location):
    with Workspace(location, author="colleague", encoder="none") as opened:
        yield opened
