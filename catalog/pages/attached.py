"""What others have attached to a record under any of its URLs: inbound links, aliases and a curator's decisions."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from catalog.keys import PageId, page_id
from catalog.pages.inbound import Inbound, merge
from catalog.script import Script
from catalog.store import Store

_ATTACHED = Script(__file__, "gather", "attached")


class Attached(NamedTuple):
    inbound: Inbound
    aliases: list[str]
    decisions: list[bytes]

    @classmethod
    def parse(cls, gathered: list[Any]) -> "Attached":
        total, index, links, aliases, decision = gathered
        return cls(Inbound.of(total, index, links), sorted(map(bytes.decode, aliases)), [decision] if decision else [])


def read_attached(store: Store, ids: Iterable[PageId]) -> dict[PageId, Attached]:
    return with_aliases(store, {id_: own for id_, (own, _) in _read(store, ids, False).items()})


def with_aliases(store: Store, own: Mapping[PageId, Attached]) -> dict[PageId, Attached]:
    """Add to what each page has under its own URL what its aliases have, and theirs in turn."""
    members: dict[PageId, tuple[Attached, list[PageId]]] = {}
    level = {id_ for id_, attached in own.items() if attached.aliases}
    while level:
        found = _read(store, level, True)
        members |= found
        level = {page_id(url) for attached, _ in found.values() for url in attached.aliases} - members.keys()
    return {id_: _merged(id_, members) if attached.aliases else attached for id_, attached in own.items()}


def _read(store: Store, ids: Iterable[PageId], sources: bool) -> dict[PageId, tuple[Attached, list[PageId]]]:
    rows = store.run_by_id(_ATTACHED, ((id_,) for id_ in ids), int(sources))
    return {id_: (Attached.parse(gathered), all_sources) for id_, gathered, all_sources in rows}


def _merged(root: PageId, members: Mapping[PageId, tuple[Attached, list[PageId]]]) -> Attached:
    urls: dict[PageId, str] = {}
    pending = [root]
    while pending:
        for url in members[pending.pop()][0].aliases:
            if (id_ := page_id(url)) != root and id_ not in urls:
                urls[id_] = url
                pending.append(id_)
    parts = [members[id_] for id_ in (root, *sorted(urls))]
    sources = {source for _, linking in parts for source in linking} - {b"", root} - urls.keys()
    inbound = merge([attached.inbound for attached, _ in parts], sources)
    return Attached(inbound, sorted(urls.values()), [d for attached, _ in parts for d in attached.decisions])
