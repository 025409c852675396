"""Running worker processes on this machine, and replacing those that are killed."""

import logging
import os
import selectors
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

from catalog.catalog import Catalog
from crawler.crawl import Crawl, Crawls
from crawler.frontier.frontier import Frontier
from crawler.membership import worker_name
from taxonomy.errors import UserError

logger = logging.getLogger(__name__)

TICK_SECONDS = 1.0
_STOP_SECONDS = 10
_TUNING = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # glibc would give each page's buffers back to the kernel, and fault them in again for the next page.
    "MALLOC_MMAP_THRESHOLD_": str(16 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(48 << 20),
}


class Supervisor:
    """`proxy` is this machine's, with any credentials."""

    def __init__(self, catalog: Catalog, crawl: Crawl, proxy: str = "") -> None:
        self._catalog, self._crawl = catalog, crawl
        self._environment = {**_TUNING, **os.environ, **catalog.location.to_environment(), "TAXOCRAWL_PROXY": proxy}
        self._workers: dict[int, subprocess.Popen[bytes]] = {}  # by the descriptor of their standard output
        self._selector = selectors.DefaultSelector()

    def run(self, count: int, tick: Callable[[], None] = lambda: None) -> None:
        """Until the crawl ends. On Ctrl-C or an error the workers are stopped cleanly first."""
        try:
            for _ in range(count):
                self._spawn()
            while self._workers:
                ended = self._selector.select(TICK_SECONDS)
                for key, _ in ended:
                    self._reap(key.fd)
                if not ended:
                    tick()
        finally:
            self._stop()

    def _spawn(self) -> None:
        command = [sys.executable, "-P", "-m", "crawler.worker"]
        worker = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=self._environment)
        assert worker.stdout
        self._workers[worker.stdout.fileno()] = worker
        self._selector.register(worker.stdout, selectors.EVENT_READ)

    def _reap(self, descriptor: int) -> None:
        if said := os.read(descriptor, 4096):
            raise UserError(said.decode(errors="replace").strip())
        self._selector.unregister(descriptor)
        worker = self._workers.pop(descriptor)
        worker.communicate()
        if worker.returncode:
            name = worker_name(worker.pid)
            Frontier(self._catalog.store, self._crawl, name).abandon(crashed=True)
            Crawls(self._catalog.store).leave(name)
        if worker.returncode > 0:
            raise UserError("a worker failed, as shown above; nothing is lost, and the same command resumes")
        if worker.returncode < 0:
            logger.warning("Worker %d was killed by signal %d; starting another", worker.pid, -worker.returncode)
            self._spawn()

    def _stop(self) -> None:
        for worker in self._workers.values():
            assert worker.stdin
            worker.stdin.close()
        try:
            for worker in self._workers.values():
                with suppress(subprocess.TimeoutExpired):
                    worker.wait(_STOP_SECONDS)
        finally:
            for worker in self._workers.values():
                worker.kill()
                worker.wait()
                assert worker.stdout
                worker.stdout.close()
            self._selector.close()
