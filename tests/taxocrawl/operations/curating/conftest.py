import pytest

from taxocrawl.workspace import Workspace
from tests.support.curating import stock


@pytest.fixture
def stocked(workspace):
    return stock(workspace)


@pytest.fixture
def trained(workspace):
    return stock(workspace, trained=True)


@pytest.fixture
def colleague(location):
    with Workspace(location, author="colleague", encoder="none") as opened:
        yield opened
