from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog import feed as feed_module
from catalog.cursor import BadCursor, Cursor, Place
from catalog.feed import Feed
from catalog.keys import Key
from taxocrawl.workspace import Workspace
from tests.support.feed import Mirror, records_of, remove_pages, store_pages, url_of


@pytest.fixture
def feed(workspace):
    return Feed(workspace.catalog.store)


def trim(workspace):
    for key in workspace.catalog.store.scan(f"*:{Key.FEED}"):
        workspace.catalog.store.call("XTRIM", key, "MAXLEN", 1)


def copy_keys(store):
    return {key: store.call("DUMP", key) for key in store.scan()}


def restore_keys(store, saved):
    store.send([("DEL", key) for key in store.scan()])
    store.send([("RESTORE", key, 0, value) for key, value in saved.items()])


def test_a_reader_gets_each_change_and_nothing_else(workspace, feed):
    mirror = Mirror()
    assert mirror.read(feed) == []
    store_pages(workspace, range(20))
    assert mirror.read(feed) == ["upsert"] * 20
    store_pages(workspace, range(20))
    assert mirror.read(feed) == []
    store_pages(workspace, [3], "other words")
    remove_pages(workspace, [4])
    assert sorted(mirror.read(feed)) == ["delete", "upsert"]
    assert mirror.records == records_of(workspace)
    assert url_of(4) not in mirror.records


def test_a_page_that_changed_often_comes_once(workspace, feed):
    for text in ("one", "two", "three"):
        store_pages(workspace, range(50), text, sites=1)
    assert [change.page.text.split()[0] for change in feed.changes()] == ["three"] * 50


def test_every_cursor_leads_to_exactly_the_changes_after_it(workspace, feed, monkeypatch):
    monkeypatch.setattr(feed_module, "_GLANCE", 2)
    monkeypatch.setattr(feed_module, "_WINDOW", 4)
    store_pages(workspace, range(20), sites=3)
    changes = list(feed.changes())
    assert len(changes) == 20
    for n, change in enumerate(changes):
        assert {later.url for later in feed.changes(change.cursor)} == {later.url for later in changes[n + 1 :]}


@pytest.mark.parametrize("had_read", [0, 10], ids=["from empty streams", "from entries"])
def test_a_reader_that_fell_off_is_told_and_drops_what_was_deleted(workspace, feed, had_read):
    mirror = Mirror()
    store_pages(workspace, range(had_read))
    mirror.read(feed)
    mirror.cursor = feed.cursor()
    remove_pages(workspace, [1, 2])
    store_pages(workspace, range(10, 40))
    trim(workspace)
    ops = mirror.read(feed)
    assert ops == ["reset", *["upsert"] * len(records_of(workspace)), "snapshot-end"]
    assert mirror.records == records_of(workspace)
    assert mirror.read(feed) == []


def test_the_feed_is_bounded(workspace, feed):
    workspace.catalog.settler.feed_length = 10
    store_pages(workspace, range(400), sites=1)
    [key] = workspace.catalog.store.scan(f"*:{Key.FEED}")
    assert workspace.catalog.store.call("XLEN", key) <= 110  # Redis trims by whole blocks of 100
    mirror = Mirror()
    assert mirror.read(feed)[0] == "reset"
    assert mirror.records == records_of(workspace)


def test_a_snapshot_resumes_while_pages_change(workspace, feed, monkeypatch):
    monkeypatch.setattr(feed_module, "BATCH", 3)
    store_pages(workspace, range(30), sites=3)
    trim(workspace)
    mirror, ops = Mirror(), []
    for n in range(12):
        ops += mirror.read(feed, limit=3)
        remove_pages(workspace, [n], sites=3)
        store_pages(workspace, [29 - n, 100 + n], "changed", sites=3)
    ops += mirror.read(feed)
    assert (ops.count("reset"), ops.count("snapshot-end")) == (1, 1)
    assert mirror.records == records_of(workspace)


def test_a_server_that_lost_its_last_writes_is_noticed(workspace, feed):
    store_pages(workspace, range(10))
    saved, mirror = copy_keys(workspace.catalog.store), Mirror()
    store_pages(workspace, range(10, 20))
    mirror.read(feed)
    restore_keys(workspace.catalog.store, saved)
    store_pages(workspace, range(20, 40))
    assert mirror.read(feed)[0] == "reset"
    assert mirror.records == records_of(workspace)


def test_so_is_a_lost_change_that_the_reader_saw_ahead_of_its_position(workspace, feed):
    store_pages(workspace, [0], sites=1)
    store_pages(workspace, [1], sites=1)
    saved, mirror = copy_keys(workspace.catalog.store), Mirror()
    batches = feed.batches(size=1)
    mirror.apply(*next(batches))
    store_pages(workspace, [1], "soon lost", sites=1)
    mirror.apply(*next(batches))
    assert mirror.records[url_of(1, 1)]["text"] == "soon lost 1"
    restore_keys(workspace.catalog.store, saved)
    mirror.read(feed)
    assert mirror.records == records_of(workspace)


def test_a_cursor_from_another_workspace_leads_to_a_snapshot(workspace, location, feed):
    store_pages(workspace, range(10))
    mirror = Mirror()
    mirror.read(feed)
    with Workspace(replace(location, prefix=f"{location.prefix}-other")) as other:
        assert mirror.read(Feed(other.catalog.store)) == ["reset", "snapshot-end"]
    assert mirror.records == {}


def test_following_tells_when_it_has_caught_up(workspace, feed, monkeypatch):
    monkeypatch.setattr(feed_module, "POLL_SECONDS", 0)
    batches = feed.batches(follow=True)
    assert next(batches) == []
    store_pages(workspace, [1])
    assert [change.url for change in next(batches)] == [url_of(1)]
    assert next(batches) == []


entry_ids = st.just((0, 0)) | st.tuples(st.integers(1, 1 << 44), st.integers(0, 1 << 20))
places = st.lists(entry_ids, min_size=2, max_size=2).map(lambda ids: Place(*sorted(ids)))


@given(st.dictionaries(st.integers(0, 63), places, max_size=8), st.none() | st.binary(max_size=12))
def test_a_cursor_survives_being_written_out(moved, snapshot):
    cursor = Cursor(snapshot=snapshot)
    for partition, place in moved.items():
        cursor.move(partition, *place)
    parsed = Cursor.parse(str(cursor))
    assert (parsed.places, parsed.snapshot) == (cursor.places, snapshot)


def test_a_damaged_cursor_is_refused_at_once(workspace, feed):
    store_pages(workspace, range(10))
    whole = feed.cursor()
    for text in ("0", "0-0", "ünï", " ", whole[:-3], whole[1:], whole + whole, "A" * 100_000):
        with pytest.raises(BadCursor):
            feed.batches(text)
