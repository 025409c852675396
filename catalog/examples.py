"""Examples: what people have said pages are about. They are kept by URL, so they may come before their pages."""

from collections.abc import Iterable, Iterator

import msgspec

from catalog.keys import PARTITIONS, Key, page_id, partition_of
from catalog.store import Store


class StoredExample(msgspec.Struct, frozen=True, omit_defaults=True):
    url: str  # normalized
    categories: tuple[str, ...]  # none means "none of these"
    group: str = ""
    listed: bool = False  # taken from a section, whose name its inbound links may give away


class Examples:
    def __init__(self, store: Store) -> None:
        self._store = store

    def __iter__(self) -> Iterator[StoredExample]:
        for values in self._store.send([("HVALS", self._store.key(p, Key.EXAMPLES)) for p in PARTITIONS]):
            yield from map(_decode, values)

    def __len__(self) -> int:
        return sum(self._store.send([("HLEN", self._store.key(p, Key.EXAMPLES)) for p in PARTITIONS]))

    def get(self, urls: Iterable[str]) -> list[StoredExample | None]:
        return [_decode(data) if data else None for data in self._store.send([("HGET", *self._field(u)) for u in urls])]

    def put(self, examples: Iterable[StoredExample]) -> None:
        self._store.send([("HSET", *self._field(example.url), msgspec.json.encode(example)) for example in examples])

    def remove(self, urls: Iterable[str]) -> int:
        return sum(self._store.send([("HDEL", *self._field(url)) for url in urls]))

    def _field(self, url: str) -> tuple[bytes, bytes]:
        id_ = page_id(url)
        return self._store.key(partition_of(id_), Key.EXAMPLES), id_


_decode = msgspec.json.Decoder(StoredExample).decode
