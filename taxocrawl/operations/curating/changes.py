"""What a curator can ask for, besides the edits of `taxonomy.edits`. In JSON, the field `edit` names the class.

A page is given by any of its URLs. A category is given by its id, its name or the end of its path.
"""

from typing import Self

import msgspec

from catalog.examples import StoredExample
from taxonomy.edits import Edit
from taxonomy.graph import Category, Taxonomy


class _Change(msgspec.Struct, frozen=True, tag=True, tag_field="edit", forbid_unknown_fields=True):
    pass


class ImportTaxonomy(_Change, frozen=True):
    """Categories that curators have added and that no imported file has listed are kept, unless `drop_added`."""

    categories: list[Category]
    retired: dict[str, str | None] = {}
    source: str = "a taxonomy"  # for the log
    drop_added: bool = False

    @classmethod
    def of(cls, taxonomy: Taxonomy, source: str, drop_added: bool = False) -> Self:
        return cls(list(taxonomy), taxonomy.retired, source, drop_added)


class Approve(_Change, frozen=True):
    proposal: str
    name: str | None = None
    parents: tuple[str, ...] | None = None  # None keeps the proposal's; none means the top
    left_out: tuple[str, ...] = ()  # URLs
    unattended: bool = False  # nobody has looked at the pages, so none is pinned


class Fold(_Change, frozen=True):
    """Make a proposal's pages examples of a category that exists."""

    proposal: str
    into: str
    left_out: tuple[str, ...] = ()


class Reject(_Change, frozen=True):
    proposal: str


class Reopen(_Change, frozen=True):
    proposal: str


class Pin(_Change, frozen=True):
    url: str
    category: str


class Forbid(_Change, frozen=True):
    url: str
    category: str


class Unpin(_Change, frozen=True):
    """Clear what was pinned or forbidden on a page: for one category, or for all."""

    url: str
    category: str | None = None


class Answer(_Change, frozen=True):
    """A page belongs in just these categories, or in none. It becomes an example, and is labelled so at once."""

    url: str
    categories: tuple[str, ...] = ()


class SetExamples(_Change, frozen=True):
    """Each example takes the place of what was said of its page. The next training learns from them."""

    examples: tuple[StoredExample, ...] = ()
    remove: tuple[str, ...] = ()  # URLs


class Undo(_Change, frozen=True):
    number: int | None = None  # None is the newest change that still stands, which must be one's own


Change = Edit | ImportTaxonomy | Approve | Fold | Reject | Reopen | Pin | Forbid | Unpin | Answer | SetExamples | Undo
