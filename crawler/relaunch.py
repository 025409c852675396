"""Keeping a launch in force. A Redis that restarts may have lost its last writes: the seeds, or the crawl itself."""

from collections.abc import Callable

from catalog.catalog import Catalog
from crawler.crawl import Crawl, Crawls, State


class Launch:
    """`begin` stores the crawl and its seeds. It is told to `restart` only until a launch has been kept whole."""

    def __init__(self, catalog: Catalog, begin: Callable[[bool], Crawl], restart: bool = False) -> None:
        self._catalog, self._begin, self._crawls = catalog, begin, Crawls(catalog.store)
        self._restart, self._servers = restart, catalog.health().servers
        self.crawl = begin(restart)

    def is_in_doubt(self) -> bool:
        has_restarted = self._catalog.health().servers != self._servers
        return has_restarted and self._crawls.state(self.crawl) != State.PAUSED

    def is_cut_short(self) -> bool:
        """Workers would wait for ever for the rest of its seeds."""
        return self._crawls.state(self.crawl) == State.SEEDING and self.is_in_doubt()

    def is_lost(self) -> bool:
        stored = self._crawls.get(self.crawl.id)
        return (stored is None or stored.started_at != self.crawl.started_at) and self.is_in_doubt()

    def repeat(self) -> None:
        restart = self._restart and (self.is_lost() or self.is_cut_short())
        self._servers = self._catalog.health().servers
        self.crawl = self._begin(restart)
