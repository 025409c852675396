"""What discovery is given and what it returns. Importing this module loads no numerical library."""

from collections.abc import Sequence
from typing import Literal

import msgspec

from categorizer.document import Document

Kind = Literal["new", "split", "extend"]
State = Literal["open", "rejected", "approved"]

MIN_PAGES = 11  # Lee and Shin keep clusters of more than 10
LINKS_READ = 4  # of a page's inbound links

_PAGE_CHARS, _ALL_CHARS = 3000, 200_000_000


def chars_read(pages: int) -> int:
    """How much of each page's text is read. Less is read of very many pages, which bounds the memory."""
    return min(_PAGE_CHARS, _ALL_CHARS // max(pages, 1))


class FiledPage(msgspec.Struct, gc=False):
    """A stored page and where the current version files it."""

    document: Document
    labels: Sequence[tuple[str, float]] = ()  # (category, score), best first
    candidates: Sequence[tuple[str, float]] = ()
    negative_of: Sequence[str] = ()
    example_of: frozenset[str] | None = None  # the categories that a person gave it; empty means "none of these"

    @property
    def filed_under(self) -> str | None:
        """One category for the page: a person's choice before the model's."""
        if self.example_of is not None:
            return min(self.example_of, default=None)
        return self.labels[0][0] if self.labels else None


class Neighbour(msgspec.Struct, frozen=True):
    id: str  # of a category
    similarity: float


class MapPoint(msgspec.Struct, frozen=True):
    url: str
    x: float  # both from 0 to 1
    y: float
    category: str  # empty for the proposal's own pages, `root` for other pages with no label


class Proposal(msgspec.Struct, frozen=True, kw_only=True):
    """A group of pages, and what to do with it.

    new: add a category under `parents`. split: add one under the leaf in `parents`, which holds the pages now.
    extend: make the pages examples of `extends`, and add `parents`, if any, to those that it has.
    """

    id: str
    kind: Kind
    name: str
    alternatives: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()  # none means a top category
    extends: str | None = None
    terms: tuple[str, ...] = ()
    pages: tuple[str, ...] = ()  # URLs, most typical first
    typical: tuple[str, ...] = ()
    borderline: tuple[str, ...] = ()
    page_count: int = 0
    site_count: int = 0
    nearest: tuple[Neighbour, ...] = ()
    score: float = 0.0  # from 0 to 1
    state: State = "open"
    map: tuple[MapPoint, ...] = ()


class Discovery(msgspec.Struct, frozen=True):
    proposals: list[Proposal]  # open ones, best first
    reason: str = ""  # why there are none
