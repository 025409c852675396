"""A worker's part in a shared crawl: its heartbeat, its share of the page budget, and knowing when all is done."""

import logging
import math
import os
import socket
import time
from collections.abc import Collection

from catalog.catalog import Catalog
from catalog.health import Pressure
from catalog.keys import Key
from crawler.crawl import Crawl, Crawls, Heartbeat, State
from crawler.frontier.claims import Claim
from crawler.frontier.frontier import Frontier
from crawler.frontier.inspection import progress
from crawler.relaunch import Launch
from crawler.scope import Scope

logger = logging.getLogger(__name__)

BEAT_SECONDS = 1.0
_SETTLING_SHARE = 0.1  # of a busy worker's time; an idle one settles all that it can
_QUIET_SECONDS = 10  # a page that is still gaining links is left alone for this long
_OUTAGE_MARGIN = 1.0  # seconds, for every worker to have noticed that Redis is back
_BUDGET_MARGIN = 1500  # more than one worker fetches between two surveys


def worker_name(pid: int | None = None) -> str:
    return f"{socket.gethostname()}:{pid or os.getpid()}"


class Membership:
    def __init__(self, catalog: Catalog, crawl: Crawl, launch: Launch | None = None) -> None:
        """`launch` is for a worker that has itself begun the crawl."""
        self._launch = launch
        self.name = worker_name()
        self.catalog, self.crawl, self.crawls = catalog, crawl, Crawls(catalog.store)
        self.frontier = Frontier(catalog.store, crawl, self.name)
        self.scope = Scope(crawl)
        self.state = State.RUNNING
        self.pressure = Pressure.NONE
        self.pages = 0  # stored by this worker
        self._beat_at, self._pages_then, self._rate = -math.inf, 0, 0.0
        self._heard_at = time.monotonic()
        self._about = catalog.store.meta(Key.ABOUT)
        self._servers = (catalog.store.call("HGET", self._about, "crawl-servers") or b"").decode()
        self._settle_after = time.monotonic() + _QUIET_SECONDS

    def beat(self, claims: Collection[Claim] = (), at_once: bool = False) -> None:
        """Every second: say that we live, renew our claims, and hear what has changed."""
        elapsed = time.monotonic() - self._beat_at
        if elapsed < BEAT_SECONDS and not at_once and not self._is_behind():
            return
        self._heard_at = time.monotonic()
        if elapsed >= BEAT_SECONDS:
            rate = (self.pages - self._pages_then) / elapsed
            self._rate += (rate - self._rate) * (0.3 if self._rate else 1)
            self._beat_at, self._pages_then = time.monotonic(), self.pages
        self.frontier.renew(claims)
        self.frontier.workers = max(1, len(self.crawls.beat(Heartbeat(self.name, round(self._rate, 1)))))
        if self.state == State.SEEDING:  # whoever seeds may have emptied the frontier
            self.scope.forget_offers()
        self.state = self.crawls.state(self.crawl)
        self.scope.blocked = self.crawls.blocked()
        self._check_servers()
        self.frontier.survey()

    def check_room(self) -> None:
        health = self.catalog.health()
        if health.pressure > self.pressure:
            logger.warning("No new URLs are being admitted: %s", health.cause)
        if health.pressure < self.pressure:
            self.scope.forget_offers()
        self.pressure = health.pressure

    def claim(self, wanted: int) -> list[Claim]:
        may_claim = self.state == State.RUNNING and self.pressure != Pressure.FULL and not self._after_outage()
        claims = self._claim_within_budget(wanted if may_claim else 0)
        if claims and self._after_outage():
            self.frontier.release(claims)
            return []
        return claims

    def _is_behind(self) -> bool:
        """Redis has come back since the last beat, perhaps without the seeds that say which sites are home."""
        return self.catalog.store.recovered_at > self._heard_at

    def _after_outage(self) -> bool:
        """Redis may have forgotten another worker's latest requests, so the delay starts again."""
        delay = self.crawl.settings.delay
        is_early = bool(delay) and time.monotonic() < self.catalog.store.recovered_at + delay + _OUTAGE_MARGIN
        return is_early or self._is_behind()

    def _claim_within_budget(self, wanted: int) -> list[Claim]:
        workers = self.frontier.workers
        if workers > 1 and min(wanted, self._budget()) > 0 and self._budget() < _BUDGET_MARGIN * workers:
            # Near the end of the budget workers take turns, so that together they do not pass it.
            with self.catalog.store.lock("budget", 5) as held:
                if held:
                    self.frontier.survey()
                return self.frontier.claim(min(wanted, self._budget()) if held else 0)
        return self.frontier.claim(max(0, min(wanted, self._budget())))

    def seconds_to_wait(self) -> float:
        """Until some host is due, or it is time to look at what other workers have done."""
        due = min((outlook.due for outlook in self.frontier.outlooks.values()), default=math.inf) - time.monotonic()
        return min(max(due, 0.005), 0.1 if self.frontier.workers > 1 else 0.5)

    def settle_some(self, is_idle: bool) -> None:
        started = time.monotonic()
        if started >= self._settle_after:
            settled, _ = self.catalog.settler.step(_QUIET_SECONDS)
            spent = time.monotonic() - started
            self._settle_after = started + (1 if not settled else spent if is_idle else spent / _SETTLING_SHARE)

    def ending(self) -> State | None:
        """How the crawl ends, if nobody has anything left to do. For a worker that holds no claims."""
        if self.state not in (State.RUNNING, State.SEEDING):
            return self.state
        if self.frontier.workers > 1:
            self.frontier.survey()
        if self.state == State.SEEDING or not self._is_over():
            return None
        # Work moves between partitions while they are read, so only two equal readings prove that none is left.
        self.frontier.survey()
        before = self._activity()
        self.beat(at_once=True)
        if self._activity() != before or not self._is_over():
            return None
        self.catalog.settler.settle_all(lambda done, left: self.beat())
        self.beat(at_once=True)
        if self.state not in (State.RUNNING, State.SEEDING):  # another worker was first
            return self.state
        if self.state == State.SEEDING or self._activity() != before or not self._is_over():
            return None
        left = progress(self.frontier)
        if left.deferred or (left.queued and self.pressure == Pressure.FULL):
            self.state = State.FULL
        else:
            self.state = State.FINISHED if not left.queued else State.LIMITED if self._budget() <= 0 else State.PARKED
        self.crawls.set_state(self.crawl, self.state)
        return self.state

    def leave(self) -> None:
        self.frontier.abandon(crashed=False)
        self.crawls.leave(self.name)

    def _check_servers(self) -> None:
        servers = self.catalog.health().servers
        self.catalog.settler.recover(servers)
        if servers != self._servers:
            if self._launch and self._launch.is_in_doubt():
                self.crawls.leave(self.name)  # or we would be taken for a worker of another crawl
                self._launch.repeat()
                self.state = self.crawls.state(self.crawl)
            self.scope.forget_offers()
            self.frontier.redo_recent()
            self.catalog.store.call("HSET", self._about, "crawl-servers", servers)
            self._servers = servers
        self.check_room()

    def _budget(self) -> int:
        return self.crawl.settings.max_pages - sum(outlook.taken for outlook in self.frontier.outlooks.values())

    def _activity(self) -> list[int]:
        return [outlook.activity for _, outlook in sorted(self.frontier.outlooks.items())]

    def _is_over(self) -> bool:
        outlooks = self.frontier.outlooks.values()
        if any(outlook.claims_expire < math.inf for outlook in outlooks):
            return False
        horizon = time.monotonic() + self.frontier.patience
        has_work = any(outlook.best < math.inf or outlook.due < horizon for outlook in outlooks)
        return not has_work or self._budget() <= 0 or self.pressure == Pressure.FULL
