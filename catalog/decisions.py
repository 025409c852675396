"""Reading the labels that curators have pinned or forbidden. They are written through the log of changes."""

from collections.abc import Iterable, Sequence

import msgspec

from catalog.keys import Key, page_id, partition_of
from catalog.store import Store
from categorizer.label import Decisions

_decode = msgspec.json.Decoder(Decisions).decode


def read_decisions(store: Store, urls: Sequence[str]) -> dict[str, Decisions]:
    """What is stored under each of these normalized URLs, for those that have anything."""
    found = store.send([("HGET", store.key(partition_of(id_), Key.DECISIONS), id_) for id_ in map(page_id, urls)])
    return {url: _decode(data) for url, data in zip(urls, found, strict=True) if data}


def united(decisions: Iterable[Decisions | None]) -> Decisions:
    """A record's decisions, from those under each of its URLs."""
    each = [one for one in decisions if one]
    return Decisions(frozenset().union(*(d.pinned for d in each)), frozenset().union(*(d.forbidden for d in each)))
