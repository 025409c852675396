"""How far the feed's named readers have come. This is for watching them: each keeps its own cursor."""

import time
from contextlib import suppress

import msgspec

from catalog.keys import Key
from catalog.store import Store, StoreFull

_FORGOTTEN_AFTER = 7 * 24 * 3600  # seconds of silence: long enough for someone to have been alerted


class Reader(msgspec.Struct, array_like=True):
    cursor: str
    seen_at: float


class Readers:
    def __init__(self, store: Store) -> None:
        self._store, self._key = store, store.meta(Key.READERS)

    def report(self, name: str, cursor: str) -> None:
        with suppress(StoreFull):  # reading goes on
            self._store.call("HSET", self._key, name, msgspec.json.encode(Reader(cursor, time.time())))

    def recent(self) -> dict[str, Reader]:
        stored = self._store.call("HGETALL", self._key)
        readers = {name.decode(): msgspec.json.decode(data, type=Reader) for name, data in stored.items()}
        return {name: reader for name, reader in readers.items() if time.time() - reader.seen_at < _FORGOTTEN_AFTER}
