"""Recognize a group as one that was proposed before, so that ids last and a rejection is remembered."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from msgspec.structs import replace
from xxhash import xxh3_64_intdigest

from categorizer.discovery.proposal import Proposal

_SAME = 0.5  # the overlap from which two proposals are one
_ID_LETTERS = "23456789abcdefghjkmnpqrstuvwxyz"  # none that is mistaken for another
_ID_LENGTH = 5


def with_ids(found: Sequence[Proposal], earlier: Sequence[Proposal]) -> list[Proposal]:
    """`found` in its order, each with its lasting id, less those that a curator has decided on."""
    earlier = sorted(earlier, key=lambda proposal: proposal.id)
    holders = defaultdict(list)
    for number, old in enumerate(earlier):
        for url in old.pages:
            holders[url].append(number)

    decided: set[int] = set()
    matches = []
    for place, new in enumerate(found):
        shared = Counter(number for url in new.pages for number in holders.get(url, ()))
        for number, count in shared.items():
            old = earlier[number]
            if old.state == "open":
                if count >= _SAME * min(len(old.pages), len(new.pages)):
                    matches.append((-count, place, old.id))
            elif _repeats(new, old, count):
                decided.add(place)

    ids: dict[int, str] = {}
    for _, place, id_ in sorted(matches):
        if place not in ids and place not in decided and id_ not in ids.values():
            ids[place] = id_
    taken = {old.id for old in earlier}
    proposals = []
    for place, new in enumerate(found):
        if place not in decided:
            proposals.append(replace(new, id=ids.get(place) or _new_id(new, taken)))
            taken.add(proposals[-1].id)
    return proposals


def _repeats(new: Proposal, old: Proposal, shared: int) -> bool:
    if old.state == "approved" and new.kind == "split":
        return shared >= _SAME * (len(new.pages) + len(old.pages) - shared) and shared >= 0.9 * len(old.pages)
    # A group that has since doubled is the same one if it is still about the same things.
    same_terms = len(set(new.terms) & set(old.terms)) >= _SAME * len(old.terms)
    return shared >= _SAME * len(new.pages) or (shared >= _SAME * len(old.pages) and same_terms)


def _new_id(proposal: Proposal, taken: Collection[str]) -> str:
    seed = 0
    while True:
        number = xxh3_64_intdigest(min(proposal.pages).encode(errors="replace"), seed)
        id_ = "".join(_ID_LETTERS[(number >> 8 * i) % len(_ID_LETTERS)] for i in range(_ID_LENGTH))
        if id_ not in taken:
            return id_
        seed += 1
