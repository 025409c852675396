"""What labelling gives a page, and what curators have said of it."""

from typing import Literal

import msgspec


class Label(msgspec.Struct, frozen=True, gc=False):
    id: str
    name: str
    score: float
    source: Literal["model", "curator"] = "model"


class Labelling(msgspec.Struct, gc=False):
    labels: list[Label]  # most specific only, best first
    candidates: list[Label]  # the likeliest places to file the page; none is another's ancestor
    ancestors: list[str]
    paths: list[str]
    negative_of: list[str]
    uncertainty: float  # from 0 to 1: how much a curator's answer would teach


class Decisions(msgspec.Struct, frozen=True):
    """What curators have said of one page. A pin also displaces the model's labels above and below it."""

    pinned: frozenset[str] = frozenset()
    forbidden: frozenset[str] = frozenset()  # with their descendants, unless those are pinned
