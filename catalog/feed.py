"""Reading the changes to the records, at least once each and never with a silent gap."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Literal, NamedTuple

import msgspec

from catalog.cursor import START, Cursor, EntryId, Place, parse_entry_id
from catalog.keys import PARTITION_COUNT, PARTITIONS, Key, PageId, page_id, partition_of
from catalog.record import ALL, Record, order_of
from catalog.records import BATCH, Records
from catalog.script import Script
from catalog.store import Store

POLL_SECONDS = 0.5
_GLANCE = 32  # entries asked of every partition at once
_WINDOW = 20_000  # entries read at once from a partition that has more; a page comes only once among them
_READ = Script(__file__, "feed")


class Change(msgspec.Struct, gc=False):
    """Apply it, then keep its cursor.

    "upsert" and "delete" concern one page. "reset" says that the feed cannot go on from the cursor given: every
    record follows as an upsert, and then "snapshot-end". So either drop everything at the reset, or at the end drop
    what has not come since.
    """

    cursor: str
    op: Literal["upsert", "delete", "reset", "snapshot-end"]
    url: str | None = None
    id: str | None = None
    page: Record | None = None


class _Entry(NamedTuple):
    partition: int
    id: EntryId
    url: str


class _Gap(Exception):
    pass


class Feed:
    def __init__(self, store: Store) -> None:
        self._store, self._records = store, Records(store)

    def changes(self, since: str | None = None, follow: bool = False) -> Iterator[Change]:
        return chain.from_iterable(self.batches(since, follow))

    def batches(self, since: str | None = None, follow: bool = False, size: int = BATCH) -> Iterator[list[Change]]:
        """The changes after a cursor, or all that lead to the present records. Any change's cursor can be resumed from.

        With `follow` it never ends, and gives an empty batch each time it has caught up.
        """
        return self._batches(Cursor.parse(since) if since else Cursor(), follow, size)

    def cursor(self) -> str:
        """The present end of the feed."""
        return str(self._end())

    def snapshot_cursor(self) -> str:
        """A cursor that leads to every record and then "snapshot-end", as the one of a reset does."""
        return str(Cursor(self._end().places, snapshot=b""))

    def lag(self, since: str) -> float | None:
        """Seconds that the oldest unread change has waited, or None for a cursor that has fallen off."""
        try:
            replies = self._read(Cursor.parse(since), PARTITIONS, 1).values()
        except _Gap:
            return None
        unread = [parse_entry_id(reply[1])[0] / 1000 for reply in replies if len(reply) > 1]
        return max(0, self._store.time() - min(unread)) if unread else 0

    def bracket(self) -> Callable[[], str]:
        """Call this before reading records, and its result afterwards for the cursor from which to go on."""
        start = self._end().places
        return lambda: str(
            Cursor([Place(a.position, b.horizon) for a, b in zip(start, self._end().places, strict=True)])
        )

    def _end(self) -> Cursor:
        newest = self._store.send(
            [("XREVRANGE", self._store.key(p, Key.FEED), "+", "-", "COUNT", 1) for p in PARTITIONS]
        )
        ids = [parse_entry_id(entries[0][0]) if entries else START for entries in newest]
        return Cursor([Place(id_, id_) for id_ in ids])

    def _batches(self, cursor: Cursor, follow: bool, size: int) -> Iterator[list[Change]]:
        while True:
            try:
                if cursor.snapshot is not None:
                    yield from self._snapshot(cursor, size)
                full: list[int] = []
                entries = self._unread(cursor, full)
                while batch := list(islice(entries, size)):
                    yield self._join(cursor, batch)
            except _Gap:
                cursor = Cursor.parse(self.snapshot_cursor())
                yield [Change(str(cursor), "reset")]
                continue
            if full:
                continue
            if not follow:
                return
            yield []
            time.sleep(POLL_SECONDS)

    def _unread(self, cursor: Cursor, full: list[int]) -> Iterator[_Entry]:
        """A window of each partition. Those that may have more are added to `full`."""
        for partition, reply in self._read(cursor, PARTITIONS, _GLANCE).items():
            if len(reply) > 2 * _GLANCE:
                reply = self._read(cursor, [partition], _WINDOW)[partition]
                if len(reply) > 2 * _WINDOW:
                    full.append(partition)
            last = {url: parse_entry_id(id_) for id_, url in zip(reply[1::2], reply[2::2], strict=True)}
            yield from sorted(_Entry(partition, id_, url.decode()) for url, id_ in last.items())

    def _join(self, cursor: Cursor, entries: Sequence[_Entry]) -> list[Change]:
        ids = [page_id(entry.url) for entry in entries]
        changes = []
        for entry, id_, record in zip(entries, ids, self._load(cursor, ids), strict=True):
            cursor.move(entry.partition, entry.id, max(entry.id, cursor.places[entry.partition].horizon))
            changes.append(Change(str(cursor), "upsert" if record else "delete", entry.url, id_.hex(), record))
        return changes

    def _snapshot(self, cursor: Cursor, size: int) -> Iterator[list[Change]]:
        """The cursor stays where the snapshot began, so what changes meanwhile is read afterwards."""
        self._read(cursor, PARTITIONS, 0)
        ids = self._ids_after(cursor.snapshot or b"")
        while batch := list(islice(ids, size)):
            changes = []
            for id_, record in zip(batch, self._load(cursor, batch), strict=True):
                cursor.snapshot = id_
                if record:
                    changes.append(Change(str(cursor), "upsert", record.url, record.id, record))
            if changes:
                yield changes
        cursor.snapshot = None
        yield [Change(str(cursor), "snapshot-end")]

    def _ids_after(self, last: PageId) -> Iterator[PageId]:
        for partition in range(partition_of(last) if last else 0, PARTITION_COUNT):
            index = self._store.key(partition, Key.INDEX, ALL.encode())
            while True:
                found = self._store.call("ZRANGEBYSCORE", index, order_of(last), "+inf", "LIMIT", 0, BATCH)
                yield from (id_ for id_ in found if (order_of(id_), id_) > (order_of(last), last))
                if len(found) < BATCH:
                    break
                last = found[-1]
            last = b""

    def _load(self, cursor: Cursor, ids: Sequence[PageId]) -> list[Record | None]:
        """The current records. The cursor's horizon moves past all that they may show."""
        records = self._records.load(ids)
        for partition, (newest,) in self._read(cursor, set(map(partition_of, ids)), 0).items():
            cursor.move(partition, cursor.places[partition].position, parse_entry_id(newest))
        return records

    def _read(self, cursor: Cursor, partitions: Iterable[int], count: int) -> dict[int, list[bytes]]:
        places = {p: [f"{time}-{sequence}" for time, sequence in cursor.places[p]] for p in partitions}
        replies = self._store.run(_READ, places, count)
        if None in replies.values():
            raise _Gap
        return replies
