"""robots.txt, as RFC 9309 has it.

Protego matches the paths. The groups are chosen here, because Protego takes "taxo" for our name but not
"taxocrawl/1.0", ends a group at a Crawl-delay line, and copies every rule for every agent that a group names.
"""

import math
import re
import string
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self
from urllib.parse import quote

from protego import Protego

BOT_NAME = "taxocrawl"
MAX_ROBOTS_BYTES = 512 * 1024  # the RFC asks for at least 500 KiB
# A wildcard rule costs a search of every URL, so there is a budget for them: some 2,000 rules of usual length.
_MAX_WILDCARD_BYTES = 64 * 1024
_WILDCARD_COST = 8  # bytes charged for each "*"

# Misspellings and a missing colon are forgiven, as the major crawlers forgive them.
_RECORD = re.compile(
    rb"(?:(?P<agent>user[- ]?agent)|(?P<allow>allow)|(?P<disallow>diss?all?ow|diasllow|disallaw)"
    rb"|(?P<delay>crawl[- ]?delay)|(?P<sitemap>site-?maps?))(?:\s*:|\s)",
    re.IGNORECASE,
)
_PRODUCT_TOKEN = re.compile(rb"\*(?!\S)|[\w-]*")


@dataclass
class _Group:
    """Everything that a file says to one agent."""

    rules: list[tuple[str, bytes]] = field(default_factory=list)
    delays: list[float] = field(default_factory=list)


@dataclass(frozen=True)
class Robots:
    delay: float | None
    sitemaps: list[str]
    _rules: list[tuple[str, bytes]] = field(repr=False)

    @classmethod
    def parse(cls, body: bytes, bot_name: str = BOT_NAME) -> Self:
        name = bot_name.lower().encode()
        groups: dict[bytes, _Group] = {}
        sitemaps = []
        # Only a rule ends a list of agents, but a delay is meant for the agents right above it.
        ruled: set[bytes] = set()
        delayed: set[bytes] = set()
        rules_began = delays_began = False
        for kind, value in _records(body):
            if kind == "sitemap":
                sitemaps.append(value.decode(errors="replace"))
            elif kind == "agent":
                ruled = set() if rules_began else ruled
                delayed = set() if rules_began or delays_began else delayed
                rules_began = delays_began = False
                token = _PRODUCT_TOKEN.match(value.lower())
                if token and token[0] in (name, b"*"):
                    groups.setdefault(token[0], _Group())
                    ruled.add(token[0])
                    delayed.add(token[0])
            elif kind == "delay":
                delays_began = True
                for agent in delayed:
                    groups[agent].delays += _seconds(value)
            else:
                rules_began = True
                for agent in ruled:
                    groups[agent].rules.append((kind, value))
        ours = groups.get(name) or groups.get(b"*") or _Group()
        return cls(max(ours.delays, default=None), list(dict.fromkeys(filter(None, sitemaps))), ours.rules)

    def allows(self, url: str) -> bool:
        return not self._rules or self._matcher.can_fetch(url, BOT_NAME)

    @cached_property
    def _matcher(self) -> Protego:
        """Most of the cost of parsing, which a caller that only wants the delay is spared."""
        return Protego.parse("\n".join(["user-agent: *", *_affordable(self._rules)]))


def _records(body: bytes) -> Iterator[tuple[str, bytes]]:
    lines = body[:MAX_ROBOTS_BYTES].lstrip(BOM_UTF8).splitlines()
    if len(body) >= MAX_ROBOTS_BYTES:
        del lines[-1:]  # half of an Allow line would allow too much
    for line in lines:
        line = line.partition(b"#")[0].strip()
        if (record := _RECORD.match(line)) and record.lastgroup:
            yield record.lastgroup, line[record.end() :].strip()


def _seconds(value: bytes) -> list[float]:
    """The delay as a list of one, or of none if it makes no sense."""
    try:
        seconds = float(value)
    except ValueError:
        return []
    return [seconds] if 0 <= seconds < math.inf else []


def _affordable(rules: list[tuple[str, bytes]]) -> Iterator[str]:
    """The rules as lines. Past the budget, a wildcard Allow is dropped and a Disallow bars all up to its wildcard."""
    budget = _MAX_WILDCARD_BYTES
    for kind, pattern in dict.fromkeys(rules):
        if b"*" in pattern:
            budget -= len(pattern) + _WILDCARD_COST * pattern.count(b"*")
            if budget < 0:
                pattern = b"" if kind == "allow" else pattern.partition(b"*")[0] or b"/"
        if pattern:
            yield f"{kind}: {quote(pattern, safe=string.punctuation)}"
