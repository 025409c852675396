import signal
from pathlib import Path
from secrets import token_hex

import pytest
from hypothesis import Phase, settings

from catalog.catalog import Location
from catalog.server.managed import ManagedServer
from taxocrawl.workspace import Workspace
from tests.support.command_line import CommandLine

# No shrinking: against a real server it takes minutes.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, phases=[Phase.explicit, Phase.generate]
)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the evaluation data is not at ../shared/data")
    return folder


@pytest.fixture(scope="session")
def vectors(tmp_path_factory):
    """Where the accuracy tests share the encoder's vectors."""
    return tmp_path_factory.mktemp("vectors")


@pytest.fixture(scope="session")
def redis_url(tmp_path_factory):
    """One real server for all tests, each of which has a key prefix of its own."""
    server = ManagedServer(tmp_path_factory.mktemp("redis"))
    yield server.url()
    server.stop()


@pytest.fixture
def location(redis_url, tmp_path):
    return Location(tmp_path / "workspace", redis_url, token_hex(6))


@pytest.fixture
def workspace(location):
    with Workspace(location, author="tester", encoder="none") as opened:
        yield opened


@pytest.fixture
def cli(location, tmp_path, monkeypatch, capfd):
    """The command line, on the same data as `workspace`, in `tmp_path`."""
    monkeypatch.chdir(tmp_path)
    for name, value in {**location.to_environment(), "TAXOCRAWL_ENCODER": "none"}.items():
        monkeypatch.setenv(name, value)
    return CommandLine(capfd)
