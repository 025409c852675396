"""Looking into a frontier without changing it."""

from collections import Counter
from collections.abc import Iterator
from struct import Struct
from typing import NamedTuple

from catalog.keys import PARTITIONS, Key
from catalog.urls import origin_of, site_of
from crawler.frontier.frontier import Frontier, partition_of_url

_URL_STATE = Struct(">ccHBBBBf")  # as in common.lua
_STATES = {b"q": "queued", b"c": "being fetched", b"w": "waiting to be retried", b"d": "done", b"f": "failed"}
_HOSTS_READ = 50  # in each partition, for the lists of busiest and parked hosts


class Progress(NamedTuple):
    fetched: int
    queued: int
    claimed: int
    failed: int  # kept for `retry`
    deferred: int
    fates: dict[str, int]  # of the URLs that were claimed, commonest first
    refused: dict[str, int]  # links that were not queued, by reason
    traps: dict[str, int]


class ParkedHost(NamedTuple):
    origin: str
    until: float
    why: str
    queued: int


class Place(NamedTuple):
    state: str | None  # None if it was never admitted
    depth: int
    attempts: int
    is_home: bool
    site_is_full: bool
    host_waits_until: float
    host_waits_for: str


def progress(frontier: Frontier) -> Progress:
    sizes = (("ZCARD", Key.WAITING), ("ZCARD", Key.CLAIMS), ("HLEN", Key.FAILED), ("SCARD", Key.DEFERRED))
    asked = (("HGETALL", Key.TALLY), *sizes)
    replies = frontier.store.send([(command, frontier.key(p, key)) for p in PARTITIONS for command, key in asked])
    tally: Counter[str] = Counter()
    for partition in replies[:: len(asked)]:
        tally.update({name.decode(): int(count) for name, count in partition.items()})
    waiting, claimed, failed, deferred = (sum(replies[n :: len(asked)]) for n in range(1, len(asked)))

    def group(prefix: str) -> dict[str, int]:
        return {name.removeprefix(prefix): n for name, n in tally.most_common() if name.startswith(prefix) and n}

    groups = (group("fate:"), group("refused:"), group("trap:"))
    return Progress(tally["fetched"], tally["queued"] + waiting, claimed, failed, deferred, *groups)


def busiest_hosts(frontier: Frontier, limit: int) -> list[tuple[str, int]]:
    """The longest queues among the hosts that are being fetched or are next in line."""
    keys = [frontier.key(p, name) for p in PARTITIONS for name in (Key.DUE, Key.READY, Key.CLAIMS)]
    listed = frontier.store.send([("ZRANGE", key, 0, _HOSTS_READ) for key in keys])
    origins = {o.decode() for n, found in enumerate(listed) if n % 3 < 2 for o in found}
    origins |= {origin_of(claim.decode()[1:]) for found in listed[2::3] for claim in found}
    return Counter(_queue_lengths(frontier, sorted(origins))).most_common(limit)


def parked_hosts(frontier: Frontier, limit: int = _HOSTS_READ) -> list[ParkedHost]:
    """Up to `limit` from each partition, or all if that is -1."""
    store = frontier.store
    horizon = (store.time() + frontier.patience) * 1000
    queries = [("ZRANGEBYSCORE", frontier.key(p, Key.DUE), horizon, "+inf", "LIMIT", 0, limit) for p in PARTITIONS]
    queued = _queue_lengths(frontier, sorted(origin.decode() for found in store.send(queries) for origin in found))
    waits = store.send([("HMGET", _host_key(frontier, origin), "next", "why") for origin in queued])
    return [
        ParkedHost(origin, int(until or 0) / 1000, (why or b"").decode(), length)
        for (origin, length), (until, why) in zip(queued.items(), waits, strict=True)
    ]


def failed_urls(frontier: Frontier) -> Iterator[list[tuple[str, str]]]:
    """Batches of (URL, fate)."""
    for partition in PARTITIONS:
        cursor = None
        while cursor != 0:
            cursor, found = frontier.store.call(
                "HSCAN", frontier.key(partition, Key.FAILED), cursor or 0, "COUNT", 1000
            )
            yield [(url.decode(), fate.decode()) for url, fate in found.items()]


def place_of(frontier: Frontier, url: str) -> Place:
    partition, origin, site = partition_of_url(url), origin_of(url), site_of(url)
    packed, priority, is_home, admitted, (until, why) = frontier.store.send(
        [
            ("HGET", frontier.key(partition, Key.SEEN, origin), url[len(origin) :]),
            ("ZSCORE", frontier.key(partition, Key.QUEUE, origin), url[len(origin) :]),
            ("SISMEMBER", frontier.key(partition, Key.HOMES), site),
            ("HGET", frontier.key(partition, Key.SITES), site),
            ("HMGET", _host_key(frontier, origin), "next", "why"),
        ]
    )
    state, _, depth, _, attempts, *_ = _URL_STATE.unpack(packed or bytes(_URL_STATE.size))
    if not packed and priority is not None:
        state, depth = b"q", max(0, int(priority))
    is_full = int(admitted or 0) >= frontier.crawl.settings.pages_per_site
    return Place(
        _STATES.get(state), depth, attempts, bool(is_home), is_full, int(until or 0) / 1000, (why or b"").decode()
    )


def _queue_lengths(frontier: Frontier, origins: list[str]) -> dict[str, int]:
    keys = [frontier.key(partition_of_url(f"{origin}/"), Key.QUEUE, origin) for origin in origins]
    return dict(zip(origins, frontier.store.send([("ZCARD", key) for key in keys]), strict=True))


def _host_key(frontier: Frontier, origin: str) -> bytes:
    return frontier.store.key(partition_of_url(f"{origin}/"), Key.HOST, origin.encode())
