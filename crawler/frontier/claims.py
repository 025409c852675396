"""What goes into the frontier and what comes out."""

from enum import StrEnum
from typing import Any, NamedTuple

import msgspec


class Kind(StrEnum):
    PAGE = "p"
    LISTING = "l"  # a sitemap or a feed
    DIRECTORY = "d"  # a page of a web directory


class Task(StrEnum):
    FETCH = "p"
    ROBOTS = "r"
    EXPAND = "x"  # offer a stored page's links again, without fetching it


class Flag(StrEnum):
    HOME = "h"  # its site becomes a seed's site
    TRUSTED = "t"  # the operator named its host and port, which may therefore be private
    IF_HOME = "c"  # admit it only to a seed's site
    IF_NEW = "n"  # admit it only if it is not stored


class Conduct(StrEnum):
    """How a host did with one request."""

    WELL = "well"
    BADLY = "badly"
    NEUTRAL = "neutral"
    UNASKED = "unasked"


class Ending(StrEnum):
    DONE = "done"
    DEFERRED = "deferred"  # done, but its links were refused for want of room, and are offered again on resuming
    RETRY = "retry"
    FAILED = "failed"  # kept for `taxocrawl retry`


class Offer(NamedTuple):
    url: str
    depth: int
    priority: float  # lowest first
    flags: str = ""
    kind: Kind = Kind.PAGE
    redirects: int = 0


class Claim(msgspec.Struct, gc=False):
    name: bytes
    task: Task
    url: str
    kind: Kind
    depth: int
    redirects: int  # that led to this URL
    attempts: int  # that failed
    crashes: int  # workers that died while they held it
    strikes: int  # those of them that were reading this very page
    home: bool
    trusted: bool
    robots_stamp: int  # changes whenever its host's robots.txt is fetched
    verdict: str  # why no URL of its host can be fetched, as "fate detail"

    @property
    def is_seed(self) -> bool:
        """Or the end of a seed's redirects, or listed by a sitemap, feed or directory."""
        return self.depth == 0 and self.home

    @classmethod
    def parse(cls, row: list[Any]) -> "Claim":
        name, kind, depth, redirects, attempts, crashes, strikes, home, trusted, stamp, verdict = row
        text = name.decode()
        counts = (depth, redirects, attempts, crashes, strikes)
        return cls(
            name,
            Task(text[0]),
            text[1:],
            Kind(kind.decode()),
            *counts,
            home == 1,
            trusted == 1,
            stamp,
            verdict.decode(),
        )
