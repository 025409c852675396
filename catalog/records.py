"""Reading records: by URL, by id, by index, and as documents to learn from."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import chain

from catalog.keys import PARTITIONS, Key, PageId, page_id
from catalog.page import Page
from catalog.pages.attached import read_attached
from catalog.pages.content import unpack_page
from catalog.pages.entries import read_fields
from catalog.record import ALL, DOUBT, ORDER_RANGE, Record, decode_filed
from catalog.store import Store
from catalog.urls import site_of
from categorizer.document import Document

BATCH = 500
_LONGEST_ALIAS_CHAIN = 50


class Records:
    def __init__(self, store: Store) -> None:
        self._store = store

    def counts(self) -> Counter[str]:
        """The size of each index. See `catalog.record` for their names."""
        counts: Counter[str] = Counter()
        for partition in self._store.send([("HGETALL", self._store.key(p, Key.COUNTS)) for p in PARTITIONS]):
            counts.update({tag.decode(): int(count) for tag, count in partition.items()})
        return counts

    def counts_of(self, indexes: Sequence[str]) -> list[int]:
        """The sizes of some indexes, which in a large taxonomy is far quicker than `counts`."""
        asked = [("HMGET", self._store.key(p, Key.COUNTS), *indexes) for p in PARTITIONS] if indexes else []
        return [sum(map(int, filter(None, sizes))) for sizes in zip(*self._store.send(asked), strict=True)]

    def count(self, index: str = ALL) -> int:
        return sum(self._store.send([("ZCARD", self._index(p, index)) for p in PARTITIONS]))

    def ids(self, index: str = ALL, limit: int | None = None) -> Iterator[list[PageId]]:
        """The ids in an index, in batches and in a fixed order. With `limit`, a uniform sample of about that many."""
        last = ORDER_RANGE if limit is None else ORDER_RANGE * limit // max(self.count(index), 1)
        pending: list[PageId] = []
        for partition in PARTITIONS:
            start = "-inf"
            while True:
                query = ("ZRANGEBYSCORE", self._index(partition, index), start, last, "WITHSCORES", "LIMIT", 0, BATCH)
                found = self._store.call(*query)
                pending += found[::2]
                if len(pending) >= BATCH:
                    yield pending
                    pending = []
                if len(found) < 2 * BATCH:
                    break
                start = f"({found[-1].decode()}"
        if pending:
            yield pending

    def __iter__(self) -> Iterator[Record]:
        return (record for ids in self.ids() for record in self.load(ids) if record)

    def count_doubtful(self, least: float) -> int:
        return sum(self._store.send([("ZCOUNT", self._index(p, DOUBT), least, "+inf") for p in PARTITIONS]))

    def most_doubtful(self, limit: int) -> list[tuple[PageId, float]]:
        queries = [("ZREVRANGE", self._index(p, DOUBT), 0, limit - 1, "WITHSCORES") for p in PARTITIONS]
        flat = list(chain.from_iterable(self._store.send(queries)))
        return [(id_, doubt) for doubt, id_ in nlargest(limit, zip(map(float, flat[1::2]), flat[::2], strict=True))]

    def resolve(self, urls: Sequence[str]) -> list[PageId | None]:
        """The id of the record that each normalized URL or alias stands for."""
        resolved: list[PageId | None] = [None] * len(urls)
        pending = dict(enumerate(map(page_id, urls)))
        for _ in range(_LONGEST_ALIAS_CHAIN):
            rows = zip(pending.items(), read_fields(self._store, pending.values(), "same_as", "tags"), strict=True)
            pending = {}
            for (position, id_), (same_as, tags) in rows:
                if same_as:
                    pending[position] = page_id(same_as.decode())
                elif tags:
                    resolved[position] = id_
        return resolved

    def load(self, ids: Sequence[PageId], with_text: bool = True) -> list[Record | None]:
        if not with_text:
            return [
                decode_filed(filed).record if filed else None for (filed,) in read_fields(self._store, ids, "record")
            ]
        return [found and found[0] for found in self._with_pages(ids)]

    def documents(self, ids: Sequence[PageId]) -> Iterator[tuple[PageId, Record, Document]]:
        """What the labeller is shown of each id that is a record."""
        for start in range(0, len(ids), BATCH):
            batch = ids[start : start + BATCH]
            attached = read_attached(self._store, batch)
            for id_, found in zip(batch, self._with_pages(batch), strict=True):
                if found:
                    record, page = found
                    yield id_, record, page.document(site_of(page.url), attached[id_].inbound.contexts())

    def _with_pages(self, ids: Iterable[PageId]) -> Iterator[tuple[Record, Page] | None]:
        for filed, content in read_fields(self._store, ids, "record", "content"):
            if filed and content:
                record, page = decode_filed(filed).record, unpack_page(content)
                record.text = page.text
                yield record, page
            else:
                yield None

    def _index(self, partition: int, index: str) -> bytes:
        return self._store.key(partition, Key.INDEX, index.encode())
