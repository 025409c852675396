import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis

from catalog.catalog import Catalog, Location
from catalog.keys import Key
from catalog.server.managed import ManagedServer
from catalog.server.program import find_server
from catalog.store import Store, StoreError
from taxonomy.errors import UserError
from tests.support.servers import Node, eventually, free_port, is_alive, kill, pid_of


@pytest.fixture
def own(tmp_path):
    location = Location(tmp_path / ("a long name with spaces " * 8) / "wörkspace")
    yield location
    location.server.stop()


def test_commands_that_race_share_one_private_server(own):
    script = "import sys, pathlib; from catalog.server.managed import *; print(ManagedServer(Path(sys.argv[1])).url())"
    command = [sys.executable, "-c", script, own.folder / "redis"]
    racers = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(4)]
    [url] = {racer.communicate()[0].strip() for racer in racers}
    with redis.Redis.from_url(url) as client:
        assert client.config_get("port", "appendonly") == {"port": "0", "appendonly": "yes"}
    assert os.stat(os.path.dirname(url.removeprefix("unix://"))).st_mode & 0o077 == 0


def test_data_outlasts_a_stop_and_a_kill(own):
    store = own.connect()
    store.call("SET", "kept", "yes")
    assert (own.server.stop(), own.server.stop()) == (True, False)
    assert store.call("GET", "kept") == b"yes"
    kill(pid_of(own.server.url()))
    assert store.call("GET", "kept") == b"yes"


def test_an_idle_server_stops_but_not_while_a_command_has_it_open(tmp_path):
    server = ManagedServer(tmp_path, idle_seconds=1)
    store = Store(server.url)
    pid = store.info("server")[0]["process_id"]
    with pytest.raises(AssertionError, match="in vain"):
        eventually(lambda: not is_alive(pid), 3)
    store.close()
    eventually(lambda: not is_alive(pid))


def test_a_copy_has_a_server_of_its_own_and_a_deleted_workspace_loses_its_server(own, tmp_path):
    own.connect().call("SET", "kept", "yes")
    eventually(lambda: any(b"kept" in path.read_bytes() for path in own.folder.rglob("*.aof")))
    copy = Location(shutil.copytree(own.folder, tmp_path / "copy"))
    assert copy.connect().call("GET", "kept") == b"yes"
    pid = pid_of(copy.server.url())
    assert pid != pid_of(own.server.url())
    shutil.rmtree(copy.folder)
    eventually(lambda: not is_alive(pid))


def test_files_of_a_newer_server_are_never_taken_for_an_empty_workspace(own):
    own.connect().call("SET", "kept", "yes")
    own.server.stop()
    [base] = own.folder.glob("redis/appendonlydir/*.base.rdb")
    written = base.read_bytes()
    base.write_bytes(b"REDIS0999" + written[9:])
    with pytest.raises(UserError, match="this server cannot read it"):
        own.connect()
    base.write_bytes(written)
    assert own.connect().call("GET", "kept") == b"yes"


def test_without_a_server_a_command_names_the_remedy_and_setup_installs_one(cli, tmp_path, monkeypatch):
    real, programs = find_server(), tmp_path / "bin"
    programs.mkdir()
    for name, value in {"PATH": programs, "XDG_DATA_HOME": tmp_path, "TAXOCRAWL_REDIS_URL": ""}.items():
        monkeypatch.setenv(name, str(value))
    assert cli("status", status=1).err.endswith("run `taxocrawl setup` to install one\n")
    assert "are all missing" in cli("setup", status=1).err

    # A stand-in for the package manager, which puts a real server where `create -p` says.
    (programs / "micromamba").write_text(
        f'#!/bin/sh\n/bin/mkdir -p "$5/bin" && /bin/ln -s {real} "$5/bin/redis-server"'
    )
    (programs / "micromamba").chmod(0o755)
    assert str(tmp_path / "taxocrawl") in cli("setup").err
    assert "Pages" in cli("status").out
    assert cli("stop").err == "Stopped.\n"


def test_an_unusable_redis_is_refused_in_a_line_without_its_password(tmp_path):
    with Node(tmp_path / "redis", "--maxmemory-policy", "allkeys-lru", password="s3cret") as node:
        for url, message in [
            (node.url, "may evict stored pages"),
            (node.url.replace("s3cret", "wr0ng"), "cannot use Redis at redis://127.0.0.1"),
            (f"redis://127.0.0.1:{free_port()}?password=s3cret", "cannot use Redis"),
            ("localhost", "cannot use Redis"),
        ]:
            with pytest.raises(StoreError, match=message) as caught:
                Catalog(Location(tmp_path, url))
            assert "s3cret" not in str(caught.value) and "wr0ng" not in str(caught.value)


def test_a_worker_that_starts_during_an_outage_waits(tmp_path, caplog):
    node = Node(tmp_path / "redis")
    with ThreadPoolExecutor() as pool:
        joining = pool.submit(Catalog, Location(tmp_path, node.url), patient=True)
        eventually(lambda: "Waiting for Redis" in caplog.text)
        with node:
            assert joining.result(30).records.count() == 0


def test_a_newer_format_is_refused(location, workspace):
    workspace.catalog.store.call("HSET", workspace.catalog.store.meta(Key.ABOUT), "format", 99)
    with pytest.raises(StoreError, match="needs a newer taxocrawl"):
        location.connect()
