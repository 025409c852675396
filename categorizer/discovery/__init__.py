"""Find the categories that a taxonomy lacks. The numerical libraries load only when `discover` runs."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from categorizer.discovery.proposal import MIN_PAGES, Discovery, FiledPage, MapPoint, Neighbour, Proposal
from taxonomy.errors import UserError
from taxonomy.graph import Taxonomy

if TYPE_CHECKING:
    from categorizer.encoder import Encoder

__all__ = ["METHODS", "MIN_PAGES", "Discovery", "FiledPage", "MapPoint", "Neighbour", "Proposal", "discover"]

METHODS = ("default", "lee-shin")


def discover(
    taxonomy: Taxonomy,
    pages: Sequence[FiledPage],
    *,
    method: str = "default",
    encoder: "Encoder | None" = None,
    earlier: Sequence[Proposal] = (),
    report: Callable[[str], None] = lambda message: None,
) -> Discovery:
    """Propose categories for `pages`, whose order does not matter.

    `earlier` holds the stored proposals of every state. A group that matches an open one keeps its id,
    and one that matches a rejected one is not offered again.
    """
    if method not in METHODS:
        raise UserError(f"there is no discovery method {method!r}; choose {' or '.join(METHODS)}")
    from categorizer.discovery.job import run

    return run(taxonomy, pages, method, encoder, earlier, report)
