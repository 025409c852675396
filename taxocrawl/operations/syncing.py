"""Keeping a search server's index in step with the feed."""

import logging
import time
from dataclasses import dataclass
from itertools import count
from secrets import token_hex

from msgspec.structs import replace

from catalog.feed import Feed
from catalog.keys import Key
from catalog.store import Store
from taxocrawl.operations.feeding import read_feed
from taxocrawl.sync.bulk import send_changes
from taxocrawl.sync.index import Bookmark, Index
from taxocrawl.sync.server import Server, SyncError
from taxocrawl.workspace import Workspace

logger = logging.getLogger(__name__)
SAVE_SECONDS = 5  # saving the cursor is a change of the cluster's state, and a crash only repeats this much
_BATCH_BITS = 32  # of a document's version, which has 63


@dataclass
class Synced:
    upserts: int = 0
    deletes: int = 0
    rejected: int = 0


def sync(workspace: Workspace, server: Server, follow: bool = False, rebuild: bool = False) -> Synced:
    """The cursor is saved only after the server has taken all before it. `rebuild` sends every record again."""
    store, index, synced = workspace.catalog.store, Index(server), Synced()
    identity = _identity(store)
    bookmark = index.open(identity)
    if rebuild:
        bookmark = Bookmark(identity, Feed(store).snapshot_cursor(), token_hex(8), bookmark.runs)
    elif bookmark.workspace != identity:
        # Most likely the wrong folder, whose snapshot would empty the index.
        raise SyncError(f"{server.address} was filled from another workspace; --rebuild replaces its documents")
    bookmark = replace(bookmark, runs=bookmark.runs + 1)
    index.save(bookmark)

    save_at, versions = 0.0, count(bookmark.runs << _BATCH_BITS)
    for batch in read_feed(workspace, bookmark.cursor, follow, name=server.address):
        if batch:
            index.check()
            if batch[0].op == "reset":
                logger.warning("The feed no longer reaches back to this index's cursor, so every record is sent again")
                bookmark = replace(bookmark, snapshot=token_hex(8))
            elif batch[0].op == "snapshot-end":
                synced.deletes += index.sweep(bookmark.snapshot)
            else:
                rejected = send_changes(server, batch, bookmark.snapshot, next(versions))
                for url, reason in rejected:
                    logger.warning("%s rejects %s (%s)", server.address, url, reason)
                deletes = sum(change.op == "delete" for change in batch)
                synced.deletes += deletes
                synced.upserts += len(batch) - deletes - len(rejected)
                synced.rejected += len(rejected)
            bookmark = replace(bookmark, cursor=batch[-1].cursor)
            workspace.progress(f"Syncing: {synced.upserts:,} upserts, {synced.deletes:,} deletes")
        if time.monotonic() >= save_at:
            index.save(bookmark)
            save_at = time.monotonic() + SAVE_SECONDS
    index.save(bookmark)
    index.refresh()
    return synced


def _identity(store: Store) -> str:
    about = store.meta(Key.ABOUT)
    if not store.call("HEXISTS", about, "identity"):  # a full Redis refuses even a write that changes nothing
        store.call("HSETNX", about, "identity", token_hex(8))
    return store.call("HGET", about, "identity").decode()
