import pytest

from tests.support.web import WebServer


@pytest.fixture
def web():
    with WebServer() as server:
        yield server


@pytest.fixture
def crawl(cli, web):
    """Crawl made-up hosts through `web`, with no delay unless one is given, and return the summary."""
    return lambda *arguments, **options: cli("crawl", "--proxy", web.url, "--delay", 0, *arguments, **options).err


@pytest.fixture
def fate(cli):
    return lambda url: cli.json("why", url, "--json")[0]["fate"]
