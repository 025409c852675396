"""Storing pages and settling marked ones: the one path to a record, for a crawl, `ingest` and relabelling alike."""

import random
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from secrets import token_hex

from catalog.health import check_health
from catalog.keys import PARTITIONS, Key, PageId, split_ids
from catalog.pages.announce import announce
from catalog.pages.entries import Arrival, Fresh, mark, put
from catalog.pages.filing import file_records
from catalog.pages.identity import identify
from catalog.pages.lease import commit, lease
from catalog.script import Script
from catalog.store import Store
from catalog.versions import Versions

FEED_LENGTH = 100_000  # changes kept in each partition, at about 70 bytes each
BATCH = 256
_TAKE = Script(__file__, "take")


class Settler:
    """Any number of settlers may work at once, and any may die."""

    def __init__(self, store: Store, versions: Versions, feed_length: int = FEED_LENGTH) -> None:
        self._store, self._versions, self.feed_length = store, versions, feed_length
        self._servers = (store.call("HGET", store.meta(Key.ABOUT), "servers") or b"").decode()

    def admit(self, arrivals: Iterable[Arrival], label: bool = True) -> None:
        """Store visits, record their links and label their pages.

        Without `label` the pages stay marked, which spares a bulk load from scoring each before its links are in.
        """
        fresh = put(self._store, arrivals)
        self.settle(list(fresh), fresh, label)

    def settle(self, ids: Sequence[PageId], fresh: Mapping[PageId, Fresh] | None = None, label: bool = True) -> int:
        """Bring entries up to date, and tell how many no other settler held."""
        token = token_hex(6)
        entries = lease(self._store, token, ids, fresh or {})
        if entries:
            identify(self._store, entries)
            announce(self._store, entries)
            version = -1  # older than any, so that the marks stay
            if label:
                version, labeller = self._versions.labeller()
                file_records(self._store, entries, version, labeller)
            commit(self._store, token, version, self.feed_length, entries)
        return len(entries)

    def step(self, quiet_seconds: float = 0) -> tuple[int, int]:
        """Settle some of the marks that are that old. Returns how many it did, and how many there were in all."""
        found = list(self._store.run_everywhere(_TAKE, int(quiet_seconds * 1e6), 0).items())
        marked = {partition: total for partition, (total, _) in found if total}
        # A batch from few partitions costs fewer calls, and settlers that choose at random seldom meet.
        partitions = random.sample(list(marked), len(marked))
        ids: list[PageId] = []
        while partitions and len(ids) < BATCH:
            asked, expected = {}, len(ids)
            while partitions and expected < BATCH:
                asked[partition := partitions.pop()] = (BATCH - expected,)
                expected += marked[partition]
            for _, due in self._store.run(_TAKE, asked, int(quiet_seconds * 1e6)).values():
                ids += due
        return self.settle(ids), sum(marked.values())

    def pending(self) -> int:
        return sum(self._store.send([("ZCARD", self._store.key(p, Key.MARKED)) for p in PARTITIONS]))

    def settle_all(self, progress: Callable[[int, int], None] = lambda done, left: None) -> int:
        """Settle until nothing is marked, and tell how many entries that took."""
        done = 0
        while True:
            self.recover(check_health(self._store).servers)
            self._versions.mark_outdated()
            if not self.pending():
                # Seen complete on servers that have not restarted, so nothing needs to be redone after one does.
                self._store.send([("DEL", self._store.key(p, Key.ANNOUNCED)) for p in PARTITIONS])
                return done
            while True:
                settled, left = self.step()
                done += settled
                progress(done, left - settled)
                if not left:
                    break
                if not settled:
                    time.sleep(0.05)  # the rest are leased

    def recover(self, servers: str) -> bool:
        """If a server has restarted it may have lost its last writes, so have recent pages announced again."""
        if servers == self._servers:
            return False
        for recent in self._store.send([("LRANGE", self._store.key(p, Key.ANNOUNCED), 0, -1) for p in PARTITIONS]):
            mark(self._store, set(split_ids(b"".join(recent))), "changed")
        self._store.call("HSET", self._store.meta(Key.ABOUT), "servers", servers)
        self._servers = servers
        return True
