"""Storing and labelling pages that were fetched some other way."""

import logging
import time
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from pathlib import Path

from catalog.pages.crew import Crew
from catalog.pages.entries import Arrival, Visit
from catalog.pages.settler import Settler
from catalog.store import StoreFull
from crawler.archives import Entry, read_entries
from taxocrawl.workspace import Workspace
from taxonomy.errors import UserError

logger = logging.getLogger(__name__)
_BATCH_PAGES, _BATCH_BYTES = 256, 8 << 20
_REJECTS_SHOWN = 20


def ingest(workspace: Workspace, paths: Sequence[Path]) -> Counter[str]:
    """Returns how many pages met each fate, with "rejected" for the entries that could not be read."""
    catalog, fates, cause = workspace.catalog, Counter[str](), ""

    def reject(place: str, reason: str) -> None:
        fates["rejected"] += 1
        if fates["rejected"] <= _REJECTS_SHOWN:
            logger.warning("%s: %s", place, reason)

    begun: deque[tuple[set[str], Future[list[str]]]] = deque()
    with Crew(catalog.settler) as crew:
        for number, batch in enumerate(_batches(read_entries(paths, reject))):
            urls = {entry.url for entry in batch}
            # Of two copies of a page the later one counts, so they are never stored at the same time.
            while len(begun) > crew.size or any(not urls.isdisjoint(earlier) for earlier, _ in begun):
                fates.update(begun.popleft()[1].result())
            if cause := catalog.health().cause:
                break
            begun.append((urls, crew.submit(_store, batch, here=number == 0)))
            workspace.progress(f"Reading: {fates.total():,} pages")
        fates.update(fate for _, stored in begun for fate in stored.result())
    workspace.settle()
    if cause:
        raise StoreFull(f"{cause}, then run the same command again")
    if fates.total() == fates["rejected"]:
        raise UserError(f"no pages were found in {', '.join(map(str, paths))}")
    return fates


def _batches(entries: Iterator[Entry]) -> Iterator[list[Entry]]:
    batch: list[Entry] = []
    size = 0
    for entry in entries:
        batch.append(entry)
        size += entry.size
        if len(batch) == _BATCH_PAGES or size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _store(settler: Settler, entries: Sequence[Entry]) -> list[str]:
    arrivals = [Arrival.of(entry.page(), Visit(entry.at or time.time())) for entry in entries]
    settler.admit(arrivals, label=False)
    return [arrival.visit.fate for arrival in arrivals]
