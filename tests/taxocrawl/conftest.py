import pytest

from tests.support.curating import stock


@pytest.fixture
def stocked(workspace):
    return stock(workspace)


@pytest.fixture
def trained(workspace):
    return stock(workspace, trained=True)
