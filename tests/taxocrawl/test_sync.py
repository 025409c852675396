"""`sync` against a server that fails on demand. test_sync_opensearch.py has the real one."""

import re
import socket
from base64 import b64encode
from types import SimpleNamespace

import pytest

from catalog import feed as feed_module
from catalog.keys import Key
from taxocrawl.sync import server as server_module
from tests.support.feed import records_of, remove_pages, store_pages, url_of
from tests.support.search_server import REJECTED, search_server
from tests.support.web import WebServer, redirect


@pytest.fixture
def search(workspace):
    store_pages(workspace, range(20))
    with search_server() as server:
        yield server


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The waits that were asked for. They pass at once."""
    asked = []
    clock = SimpleNamespace(sleep=asked.append, monotonic=lambda: sum(asked), time=lambda: 0)
    monkeypatch.setattr(server_module, "time", clock)
    return asked


def texts(records):
    return {record["url"]: record["text"] for record in records.values()}


def test_only_changes_are_sent(cli, workspace, search):
    cli("sync", search.url)
    store_pages(workspace, [1, 50], "changed")
    remove_pages(workspace, [2, 50])
    assert "1 upsert and 2 deletes" in cli("sync", search.url).err
    cli("sync", search.url)
    assert search.bulks == [20, 3]
    assert texts(search.documents) == texts(records_of(workspace))


def test_only_the_items_that_were_put_off_are_sent_again_after_growing_waits(cli, search, waits):
    search.item_faults = {url_of(3): [REJECTED] * 4, url_of(4): [(503, "unavailable_shards_exception")]}
    cli("sync", search.url)
    assert search.bulks == [20, 2, 1, 1, 1]
    assert len(search.documents) == 20
    assert waits[1] <= waits[2] <= waits[3] >= 2 * waits[1]


def test_a_busy_or_vanishing_server_is_waited_for(cli, search, waits):
    search.bulk_faults = [429, 503, "hang up"]
    assert "Waiting" in cli("sync", search.url).err
    assert (waits[0], len(waits), len(search.documents)) == (7, 3, 20)


@pytest.mark.parametrize("fault", [REJECTED, (403, "cluster_block_exception")], ids=["busy for good", "read-only"])
def test_the_cursor_never_passes_a_change_that_was_not_taken(cli, search, fault):
    search.item_faults = {url_of(3): [fault] * 100}
    assert fault[1] in cli("sync", search.url, status=1).err
    search.item_faults = {}
    cli("sync", search.url)
    assert len(search.documents) == 20


def test_a_bad_document_is_reported_and_holds_up_no_other(cli, search):
    search.item_faults = {url_of(3): [(400, "mapper_parsing_exception")]}
    assert f"rejects {url_of(3)} (mapper_parsing_exception" in cli("sync", search.url, status=1).err
    assert len(search.documents) == 19
    cli("sync", search.url, "--rebuild")
    assert len(search.documents) == 20


def test_a_request_that_is_too_large_is_split(cli, workspace, search):
    store_pages(workspace, [20], "long " * 1000)
    search.largest_bulk = 3000
    assert f"{url_of(20)} (larger than" in cli("sync", search.url, status=1).err
    assert len(search.documents) == 20


def test_a_snapshot_that_was_cut_short_still_drops_what_was_deleted(cli, workspace, search):
    cli("sync", search.url)
    remove_pages(workspace, range(5))
    store_pages(workspace, range(20, 30))
    store = workspace.catalog.store
    store.send([("XTRIM", key, "MAXLEN", 1) for key in store.scan(f"*:{Key.FEED}")])
    search.item_faults = {url_of(9): [(403, "cluster_block_exception")]}
    assert "every record is sent again" in cli("sync", search.url, status=1).err
    assert len(search.documents) == 30
    cli("sync", search.url)
    assert texts(search.documents) == texts(records_of(workspace))


def test_the_wrong_workspace_does_not_empty_an_index(cli, location, search):
    cli("sync", search.url)
    other = ("sync", search.url, "--redis-prefix", f"{location.prefix}-other")
    assert "another workspace" in cli(*other, status=1).err
    assert len(search.documents) == 20
    cli(*other, "--rebuild")
    assert search.documents == {}


def test_following_stops_when_the_index_is_deleted_under_it(cli, workspace, search, monkeypatch):
    def meanwhile(seconds):
        if len(search.documents) == 21:
            search.mapping, search.documents = None, {}
        store_pages(workspace, [20 + len(search.bulks)])

    monkeypatch.setattr(feed_module, "time", SimpleNamespace(sleep=meanwhile))
    assert "deleted or replaced" in cli("sync", search.url, "--follow", status=1).err
    assert (search.bulks, search.documents) == ([20, 1], {})


def test_credentials_are_sent_and_never_shown(cli, search, monkeypatch):
    search.authorization = "Basic " + b64encode("ann:sec/retü".encode()).decode()
    search.bulk_faults = [503]
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        results = [
            cli("sync", search.url.replace("//", "//ann:sec%2Fretü@")),
            cli("sync", search.url.replace("//", "//ann:secret@"), status=1),
            cli("sync", search.url.replace("//", "//ann:sec/ret@"), status=1),
            cli("sync", search.url.replace("//", "//127.0.0.1:1/secret@"), status=1),
            cli("sync", f"ann:secret@127.0.0.1:{unused.getsockname()[1]}", status=1),
            cli("metrics"),
        ]
    assert len(search.documents) == 20
    assert not [result for result in results if re.search("sec(/|%2F)?ret", result.out + result.err)]
    search.authorization = "ApiKey a2V5"
    monkeypatch.setenv("TAXOCRAWL_SYNC_URL", search.url)
    monkeypatch.setenv("TAXOCRAWL_SYNC_API_KEY", "a2V5")
    cli("sync")


@pytest.mark.parametrize("route", ["<h1>Welcome</h1>", None, redirect("/elsewhere")])
def test_another_kind_of_server_is_told_apart(cli, route):
    with WebServer(lambda hit: route) as web:
        assert "not as a search server does" in cli("sync", web.url, status=1).err
        assert web.paths() == ["/taxocrawl/_mapping"]


@pytest.mark.parametrize("name", ["*", "a,b", "_all", "Pages"])
def test_a_name_that_is_not_one_index_is_refused(cli, search, name):
    assert "an index's name" in cli("sync", search.url.replace("pages", name), status=1).err
