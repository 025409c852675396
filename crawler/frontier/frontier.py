"""One worker's handle on a crawl's frontier."""

import math
import random
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from catalog.keys import PARTITIONS, Key, page_id, partition_of_host
from catalog.script import Script
from catalog.store import Store
from catalog.urls import host_of, origin_of, site_of
from crawler.crawl import WORKER_SILENCE, Crawl
from crawler.frontier.claims import Claim, Conduct, Ending, Flag, Offer

PARKED_SECONDS = 300  # a crawl does not wait for a host that is further off than this
_ADMIT, _CLAIM, _FINISH, _ROBOTS, _TEND = (
    Script(__file__, "common", name) for name in ("admit", "claim", "finish", "robots", "tend")
)
_DEEPEST = 65_535


class Outlook(NamedTuple):
    """A partition as it was last seen."""

    best: float  # the priority of what can be claimed now; infinite if nothing can
    due: float  # when more can be, by our monotonic clock
    claims_expire: float  # when the first of its claims will; infinite if it has none
    queued: int
    taken: int  # pages fetched, and claims that may yet become such
    fetched: int
    activity: int  # grows with every change

    @classmethod
    def parse(cls, reply: list[Any], now: float) -> "Outlook":
        best, due, expiry, *totals = reply
        times = (math.inf if ms < 0 else now + ms / 1000 for ms in (due, expiry))
        return cls(float(best) if best else math.inf, *times, *totals)  # type: ignore[arg-type]


class Frontier:
    def __init__(self, store: Store, crawl: Crawl, worker: str = "") -> None:
        self.store, self.crawl = store, crawl
        settings = crawl.settings
        self._common = (crawl.id, int(settings.delay * 1000), settings.requests_per_host, worker, WORKER_SILENCE * 1000)
        self.outlooks: dict[int, Outlook] = {}
        self.workers = 1  # they share each host's slots, or the first would keep them all
        self._freed: dict[int, list[Any]] = defaultdict(list)

    @property
    def patience(self) -> float:
        """How far off a host may be before it counts as parked."""
        return max(PARKED_SECONDS, 2 * self.crawl.settings.delay)

    def key(self, partition: int, name: Key, origin: str = "") -> bytes:
        return self.store.key(partition, name, (self.crawl.id + origin).encode())

    def admit(self, offers: Iterable[Offer]) -> None:
        rows = (
            (url, site_of(url), min(depth, _DEEPEST), priority, kind.value, redirects, flags, _id_if_needed(url, flags))
            for url, depth, priority, flags, kind, redirects in offers
        )
        self._note(self._run(_ADMIT, _by_partition((row[0], row) for row in rows), self.crawl.settings.pages_per_site))

    def free(self, claim: Claim, conduct: Conduct, retry_after: float = 0) -> None:
        """Note that a download is over. The next `claim` or `survey` gives its slot back to the host."""
        self._freed[partition_of_url(claim.url)] += (claim.name, conduct.value, int(retry_after * 1000))

    def survey(self) -> None:
        """Look at every partition, which also returns dead workers' claims."""
        self._claim(dict.fromkeys(PARTITIONS, 0))

    def claim(self, wanted: int) -> list[Claim]:
        """Up to `wanted` claims, from the partitions that are believed to have some, best first."""
        now = time.monotonic()
        likely = [
            (outlook.best, random.random(), partition)
            for partition, outlook in self.outlooks.items()
            if outlook.best < math.inf or outlook.due <= now or partition in self._freed
        ]
        chosen = [partition for *_, partition in sorted(likely)[: max(wanted, 0)]]
        share, extra = divmod(wanted, len(chosen) or 1)
        return self._claim({partition: share + (n < extra) for n, partition in enumerate(chosen)})

    def finish(self, endings: Iterable[tuple[Claim, Ending, str, float]]) -> None:
        """Each is a claim, how it ends, its fate, and for a retry the seconds to wait."""
        self._claim({})
        rows = (
            (c.url, (c.name, ending.value, fate, c.kind.value, c.depth, int(wait * 1000)))
            for c, ending, fate, wait in endings
        )
        self._note(self._run(_FINISH, _by_partition(rows)))

    def keep_robots(self, claim: Claim, body: bytes, crawl_delay: float, seconds: float) -> None:
        self._end_robots(claim, "rules", body, min(int(crawl_delay * 1000), 10**12), seconds)

    def retry_robots(self, claim: Claim, wait: float) -> None:
        self._end_robots(claim, "retry", b"", 0, wait)

    def give_up_robots(self, claim: Claim, fate: str, detail: str, stale_seconds: float) -> None:
        self._end_robots(claim, "verdict", f"{fate} {detail}".encode(), 0, stale_seconds)

    def robots(self, url: str) -> bytes:
        key = self.store.key(partition_of_url(url), Key.HOST, origin_of(url).encode())
        return self.store.call("HGET", key, "robots") or b""

    def renew(self, claims: Iterable[Claim]) -> None:
        self._tend("renew", _by_partition((claim.url, (claim.name,)) for claim in claims))

    def strike(self, claim: Claim) -> None:
        """Blame the page in advance, in case reading it kills this worker. Finishing the claim clears it."""
        self._tend("strike", {partition_of_url(claim.url): (claim.name,)})

    def release(self, claims: Iterable[Claim]) -> None:
        """Give claims back as if they had not been fetched."""
        self._claim({})
        self._tend("release", _by_partition((claim.url, (claim.name,)) for claim in claims))

    def abandon(self, crashed: bool) -> None:
        """Give back all of this worker's claims."""
        self._claim({})
        self._tend("abandon", dict.fromkeys(PARTITIONS, (int(crashed),)))

    def redo_recent(self) -> None:
        """After a server has restarted: the URLs that recent pages queued there may be lost."""
        self._tend("redo", dict.fromkeys(PARTITIONS, ()))

    def offer_deferred(self) -> None:
        while self._tend("undefer", dict.fromkeys(PARTITIONS, ())):
            pass

    def retry(self, urls: Iterable[str]) -> int:
        return self._tend("retry", _by_partition((url, (url,)) for url in urls))

    def unpark(self, origins: Iterable[str]) -> int:
        return self._tend("unpark", _by_partition((f"{origin}/", (origin,)) for origin in origins))

    def count(self, tally: Mapping[str, int]) -> None:
        self.store.send([("HINCRBY", self.key(0, Key.TALLY), name, step) for name, step in tally.items()])

    def delete(self) -> None:
        whole = (Key.DUE, Key.READY, Key.HOMES, Key.ROOTS, Key.SITES, Key.CLAIMS, Key.HOLDERS, Key.WAITING, Key.EXPAND)
        whole += (Key.DEFERRED, Key.FAILED, Key.FINISHED, Key.TALLY, Key.ORIGINS)  # type: ignore[assignment]
        listed = self.store.send([("HKEYS", self.key(partition, Key.ORIGINS)) for partition in PARTITIONS])
        for partition, origins in enumerate(listed):
            keys = [self.key(partition, name, origin.decode()) for origin in origins for name in (Key.QUEUE, Key.SEEN)]
            self.store.send([("UNLINK", key) for key in (*keys, *(self.key(partition, name) for name in whole))])

    def _claim(self, shares: Mapping[int, int]) -> list[Claim]:
        freed, self._freed = self._freed, defaultdict(list)
        arguments = {p: (shares.get(p, 0), *freed.get(p, ())) for p in {*shares, *freed}}
        replies = self._run(_CLAIM, arguments, math.ceil(self.crawl.settings.requests_per_host / self.workers))
        self._note({partition: outlook for partition, (outlook, _) in replies.items()})
        return [Claim.parse(row) for _, rows in replies.values() for row in rows]

    def _end_robots(self, claim: Claim, ending: str, text: bytes, crawl_delay: int, seconds: float) -> None:
        arguments = (claim.name, ending, text, crawl_delay, int(seconds * 1000))
        self._note(self._run(_ROBOTS, {partition_of_url(claim.url): arguments}))

    def _tend(self, task: str, arguments: Mapping[int, Sequence[Any]]) -> int:
        replies = self._run(_TEND, arguments, task)
        self._note({partition: outlook for partition, (outlook, _) in replies.items()})
        return sum(touched for _, touched in replies.values())

    def _run(self, script: Script, arguments: Mapping[int, Sequence[Any]], *common: Any) -> dict[int, Any]:
        return self.store.run(script, arguments, *self._common, *common)

    def _note(self, replies: Mapping[int, list[Any]]) -> None:
        now = time.monotonic()
        for partition, reply in replies.items():
            self.outlooks[partition] = Outlook.parse(reply, now)


def partition_of_url(url: str) -> int:
    return partition_of_host(host_of(url))


def _id_if_needed(url: str, flags: str) -> bytes:
    return page_id(url) if Flag.IF_NEW in flags else b""


def _by_partition(rows: Iterable[tuple[str, Sequence[Any]]]) -> dict[int, list[Any]]:
    arguments: dict[int, list[Any]] = defaultdict(list)
    for url, row in rows:
        arguments[partition_of_url(url)] += row
    return arguments
