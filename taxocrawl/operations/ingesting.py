"""Storing and labelling pages that were fetched some other way."""

import logging
import time
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from catalog.pages.entries import Arrival, Visit
from catalog.store import StoreFull
from crawler.archives import read_pages
from taxocrawl.workspace import Workspace
from taxonomy.errors import UserError

logger = logging.getLogger(__name__)
_BATCH = 256
_REJECTS_SHOWN = 20


def ingest(workspace: Workspace, paths: Sequence[Path]) -> Counter[str]:
    """Returns how many pages met each fate, with "rejected" for the entries that could not be read."""
    catalog, fates = workspace.catalog, Counter[str]()

    def reject(place: str, reason: str) -> None:
        fates["rejected"] += 1
        if fates["rejected"] <= _REJECTS_SHOWN:
            logger.warning("%s: %s", place, reason)

    pages = read_pages(paths, reject)
    while arrivals := [Arrival.of(page, Visit(at or time.time())) for page, at in islice(pages, _BATCH)]:
        if (health := catalog.health()).pressure:
            workspace.settle()
            raise StoreFull(f"{health.cause}, then run the same command again")
        catalog.settler.admit(arrivals, label=False)
        fates.update(arrival.visit.fate for arrival in arrivals)
        workspace.progress(f"Reading: {fates.total():,} pages")
    if fates.total() == fates["rejected"]:
        raise UserError(f"no pages were found in {', '.join(map(str, paths))}")
    workspace.settle()
    return fates
