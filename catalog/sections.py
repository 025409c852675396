"""Where seeds were listed: the folders of seed files, and the sections of web directories."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

import msgspec

from catalog.keys import PARTITIONS, Key, partition_of_host
from catalog.store import Store
from catalog.urls import host_of
from taxonomy.sections import Section


class Role(StrEnum):
    ENTRY = "entry"  # the URL is listed in the section
    PAGE = "page"  # the URL is a directory's page for the section
    SUBSECTION = "subsection"  # the URL is a directory's page for another section, which this one lists too


class Listing(NamedTuple):
    url: str
    role: Role
    section: Section


class Sections:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, listings: Iterable[Listing]) -> None:
        self._store.send([("ZADD", self._key(each.url), 0, msgspec.json.encode(each)) for each in listings])

    def of(self, url: str) -> list[Section]:
        """The sections that list a URL."""
        start = msgspec.json.encode([url, Role.ENTRY])[:-1]
        found = self._store.call("ZRANGEBYLEX", self._key(url), b"[" + start, b"(" + start + b"\xff")
        return [_decode(member).section for member in found]

    def __iter__(self) -> Iterator[Listing]:
        for partition in PARTITIONS:
            key, start = self._store.key(partition, Key.SECTIONS), b"-"
            while found := self._store.call("ZRANGEBYLEX", key, start, "+", "LIMIT", 0, 5000):
                yield from map(_decode, found)
                start = b"(" + found[-1]

    def _key(self, url: str) -> bytes:
        return self._store.key(partition_of_host(host_of(url)), Key.SECTIONS)


_decode = msgspec.json.Decoder(Listing).decode
