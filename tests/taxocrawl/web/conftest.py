import pytest

from taxocrawl.operations.searching import update_index
from tests.support.app import serving
from tests.support.curating import propose, stock
from tests.support.web import WebServer


@pytest.fixture
def proxy():
    """Whatever the app is asked to fetch comes here, and goes no further."""
    with WebServer() as server:
        yield server


@pytest.fixture
def empty_app(location, proxy):
    with serving(location, proxy=proxy.url) as app:
        yield app


@pytest.fixture
def app(workspace, location, proxy):
    """With pages on hockey, golf and chess, and the proposal `bake` for those on baking."""
    propose(stock(workspace))
    update_index(workspace)
    with serving(location, proxy=proxy.url) as app:
        yield app
