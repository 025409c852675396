"""Inbound links, recorded under their target.

A target has one hash. Each linking page is a field, which holds its rank and, for a capped sample, its LinkContext.
The field "" lists the sample: a flag that it has gaps, then each member's rank and id, lowest first. The sample is
the lowest ranks within the caps, so it does not depend on the order in which links arrive.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from struct import Struct
from typing import NamedTuple

import msgspec
from xxhash import xxh32_intdigest

from catalog.keys import ID_BYTES, Key, PageId, page_id, partition_of, split_ids
from catalog.page import Page
from catalog.script import Script
from catalog.store import Store
from catalog.urls import origin_of, site_of
from categorizer.document import LinkContext

OWN_SITE_CAP, PER_SITE_CAP, OTHER_SITES_CAP = 8, 3, 16
_LINK = Script(__file__, "marking", "link")
_UNLINK = Script(__file__, "marking", "unlink")
_pack_link = Struct(f">{ID_BYTES}sId").pack
_unpack_rank = Struct(">d").unpack_from  # a double's bytes sort as the numbers do, and Lua can read them
_RANK_BYTES = 8
_LINKS_AT_ONCE = 1000  # to one target: Lua can pass a command only so many arguments
_SITE_STEP = 1 << 32  # a rank is the site's number, 0 for the target's own, times this, plus part of the id
_encode = msgspec.msgpack.Encoder().encode
_NO_CONTEXT = _encode(LinkContext(""))
_decode = msgspec.msgpack.Decoder(list[LinkContext]).decode


class Inbound(NamedTuple):
    """What is recorded under a URL."""

    total: int
    listing: bytes  # of the sample
    evidence: bytes  # the sample's contexts, packed one after another

    @classmethod
    def of(cls, total: int, listing: bytes, links: Sequence[bytes]) -> "Inbound":
        return cls(total, listing, b"".join([link[_RANK_BYTES:] for link in links]))

    @property
    def has_gaps(self) -> bool:
        return self.listing[:1] == b"!"

    @property
    def members(self) -> list[bytes]:
        return split_ids(self.listing[1:], _RANK_BYTES + ID_BYTES)

    @property
    def sources(self) -> list[PageId]:
        return [member[_RANK_BYTES:] for member in self.members]

    def contexts(self) -> list[LinkContext]:
        size = len(self.listing) // (_RANK_BYTES + ID_BYTES)
        return _decode(b"\xdc" + size.to_bytes(2) + self.evidence) if size else []


def record_links(store: Store, pages: Iterable[tuple[PageId, Page]]) -> None:
    by_target: dict[PageId, list[bytes]] = defaultdict(list)
    own_links: dict[PageId, int] = {}
    # In the order of their ranks, so that those past the cap need no context, and few push another out.
    for id_, page in sorted(dict(pages).items(), key=lambda pair: pair[0][-4:]):
        site, within_site = site_of(page.url), int.from_bytes(id_[-4:])
        foreign, origin = _site_number(site) * _SITE_STEP + within_site, origin_of(page.url) + "/"
        for link in page.links:
            if link.follow:
                url = link.url
                target = page_id(url)
                # Pages of one site share the start of their ids, which spares most look-ups.
                is_own = url.startswith(origin) or (target[:2] == id_[:2] and site_of(url) == site)
                if is_own:
                    own_links[target] = place = own_links.get(target, 0) + 1
                context = _NO_CONTEXT if is_own and place > OWN_SITE_CAP else _encode(link.context)
                head = _pack_link(id_, _RANK_BYTES + len(context), within_site if is_own else foreign)
                by_target[target].append(head + context)
    parts: dict[int, list[bytes]] = defaultdict(list)
    for target, links in by_target.items():
        part = parts[partition_of(target)]
        while len(links) > _LINKS_AT_ONCE:
            part += (target, _LINKS_AT_ONCE.to_bytes(2), *links[:_LINKS_AT_ONCE])
            del links[:_LINKS_AT_ONCE]
        part += (target, len(links).to_bytes(2), *links)
    joined = {partition: (b"".join(pieces),) for partition, pieces in parts.items()}
    store.run(_LINK, joined, OWN_SITE_CAP, PER_SITE_CAP, OTHER_SITES_CAP)


def withdraw_links(store: Store, links: Iterable[tuple[PageId, PageId]]) -> None:
    """Each link is (target, source)."""
    store.run_by_id(_UNLINK, links)


def merge(parts: Sequence[Inbound], sources: set[PageId]) -> Inbound:
    """The inbound links of a record with aliases, from those of each URL. `sources` are the pages that count."""
    contexts: dict[PageId, tuple[bytes, LinkContext]] = {}
    for part in parts:
        for member, context in zip(part.members, part.contexts(), strict=True):
            if member[_RANK_BYTES:] in sources:
                contexts.setdefault(member[_RANK_BYTES:], (member, context))
    kept = sample(member for member, _ in contexts.values())
    evidence = b"".join(_encode(contexts[member[_RANK_BYTES:]][1]) for member in kept)
    return Inbound(len(sources), b"." + b"".join(kept), evidence)


def missing_from_sample(store: Store, target: PageId) -> list[PageId]:
    """The sources that belong in a sample that a withdrawn link left with gaps. They must offer their links again."""
    stored = store.call("HGETALL", store.page_key(Key.INBOUND, target))
    wanted = sample(value[:_RANK_BYTES] + source for source, value in stored.items() if source)
    return [member[_RANK_BYTES:] for member in wanted if len(stored[member[_RANK_BYTES:]]) == _RANK_BYTES]


def sample(members: Iterable[bytes]) -> list[bytes]:
    """The members within the caps. `link.lua` reaches the same result one link at a time."""
    kept, taken = [], Counter[int]()
    for member in sorted(members):
        site = int(_unpack_rank(member)[0]) // _SITE_STEP
        if taken[site] < (PER_SITE_CAP if site else OWN_SITE_CAP):
            kept.append(member)
            taken[site] += 1
            if len(kept) - taken[0] == OTHER_SITES_CAP:
                break
    return kept


@lru_cache(maxsize=4096)
def _site_number(site: str) -> int:
    return 1 + xxh32_intdigest(site.encode()) % ((1 << 20) - 1)
