"""Running a crawl's workers on this machine, with discovery beside them."""

import logging
import os
import subprocess
import sys
import time
from collections.abc import Callable

from crawler.crawl import Crawl, Crawls, State
from crawler.frontier.frontier import Frontier
from crawler.frontier.inspection import progress
from crawler.relaunch import Launch
from crawler.supervisor import Supervisor
from taxocrawl.operations.discovering import group_sizes, last_discovery
from taxocrawl.workspace import Workspace
from taxonomy.errors import UserError

logger = logging.getLogger(__name__)

DISCOVERY_SECONDS = 60  # between looks at whether it is worth running
_LEAST_GAIN = 200  # pages; a group must also have grown by a quarter, so that runs grow rarer as it does


def run_workers(
    workspace: Workspace,
    crawl: Crawl,
    workers: int = 1,
    proxy: str = "",
    discover: bool = True,
    each_second: Callable[[], None] = lambda: None,
) -> State:
    """Until the crawl ends or is paused. Interrupting this stops only the workers that it started."""
    catalog, crawls = workspace.catalog, Crawls(workspace.catalog.store)
    frontier, discovery = Frontier(catalog.store, crawl), BackgroundDiscovery(workspace, DISCOVERY_SECONDS)
    patience, catalog.store.patience = catalog.store.patience, float("inf")

    def tick() -> None:
        each_second()
        now, rate = progress(frontier), sum(worker.rate for worker in crawls.beat())
        if now.queued or now.claimed:
            workspace.progress(
                f"{now.fetched:,} fetched, {now.queued:,} queued, {now.failed:,} failed, {rate:,.1f} pages/s"
            )
        else:
            workspace.progress(f"{now.fetched:,} fetched; settling {catalog.settler.pending():,} pages")
        catalog.history.sample_if_due()
        if discover:
            discovery.start_if_due()

    try:
        catalog.history.sample()
        Supervisor(catalog, crawl, proxy).run(workers, tick)
        catalog.history.sample()
    finally:
        discovery.stop()
        catalog.store.patience = patience
    return crawls.state(crawl)


def run_launched(workspace: Workspace, launch: Launch, workers: int, proxy: str, discover: bool) -> State:
    """`run_workers` for whoever has the seeds, and so can give them again to a Redis that has lost them."""

    def mend() -> None:
        if launch.is_cut_short():
            launch.repeat()

    while True:
        try:
            ending = run_workers(workspace, launch.crawl, workers, proxy, discover, mend)
            if not launch.is_in_doubt():
                return ending
        except UserError:
            if not launch.is_lost():
                raise
        launch.repeat()


def pause(workspace: Workspace) -> bool:
    """Have every worker store what it has and exit. Tells whether a crawl was running."""
    crawls = Crawls(workspace.catalog.store)
    crawl = crawls.current()
    if crawl is None or crawls.state(crawl) not in (State.RUNNING, State.SEEDING):
        return False
    crawls.set_state(crawl, State.PAUSED)
    while crawls.beat() and crawls.state(crawl) == State.PAUSED:
        time.sleep(0.1)
    return True


def wait_for_crawl(workspace: Workspace, stay: bool) -> Crawl | None:
    """The running crawl, once there is one. Without `stay`, None if the latest has ended."""
    crawls = Crawls(workspace.catalog.store)
    while True:
        crawl = crawls.current()
        state = crawl and crawls.state(crawl)
        if state == State.RUNNING:
            return crawl
        if state and state != State.SEEDING and not stay:
            return None
        workspace.progress("Waiting for a crawl to start")
        time.sleep(0.5)


class BackgroundDiscovery:
    """`taxocrawl discover` in a process of its own, at low priority, when a group has gained enough pages."""

    def __init__(self, workspace: Workspace, seconds: float) -> None:
        self._workspace, self._seconds = workspace, seconds
        self._look_at = time.monotonic() + seconds
        self._process: subprocess.Popen[bytes] | None = None

    def start_if_due(self) -> subprocess.Popen[bytes] | None:
        if time.monotonic() < self._look_at or (self._process and self._process.poll() is None):
            return None
        self._look_at = time.monotonic() + self._seconds
        if self._process and self._process.returncode:
            logger.warning("Discovery failed beside this crawl; run `taxocrawl discover` to see why")
            self._look_at = float("inf")
            return None
        _, before = last_discovery(self._workspace)
        gains = (
            (size - before.get(group, 0), before.get(group, 0)) for group, size in group_sizes(self._workspace).items()
        )
        if not any(gain >= max(_LEAST_GAIN, was / 4) for gain, was in gains):
            return None
        logger.info("Looking for new categories; see `taxocrawl proposals list`")
        self._process = subprocess.Popen(
            ["nice", sys.executable, "-P", "-m", "taxocrawl", "discover"],
            env={**os.environ, **self._workspace.catalog.location.to_environment()},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        return self._process

    def stop(self) -> None:
        if self._process and self._process.poll() is None:
            self._process.terminate()
            self._process.wait()
