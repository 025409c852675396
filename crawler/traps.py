"""Links that lead on for ever."""

import re
from collections import Counter

# Longer than real archives and paginations that can be reached only one step at a time.
CALENDAR_DEPTH, SERIES_DEPTH = 36, 1000
SHORTEST_SERIES = 5  # a depth limit below this cuts off ordinary links too, so it names no trap
_MOST_REPEATS = 3

_NUMBER = re.compile(r"\d+")
_MONTH = re.compile(r"(?<![a-z])(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]{0,6}(?![a-z])", re.IGNORECASE)
_DATE = re.compile(r"calend|[?&;](?:year|month|date|day|week)=|(?<!\d)[12]\d{3}[-/_.]\d\d?(?!\d)", re.IGNORECASE)
_PARTS = re.compile(r"[^/?&;]+")


def repeating_trap(url: str) -> str | None:
    """The trap's name, if the URL says the same thing over and over, as relative links on a catch-all server do."""
    if url.count("/") + url.count("&") < 3 + _MOST_REPEATS:
        return None
    parts = _PARTS.findall(url, url.index("/", 8))
    repeated = [part for part, n in Counter(parts).items() if n > _MOST_REPEATS and not part.isdigit()]
    return f"{url[: url.index(repeated[0], url.index('/', 8)) + len(repeated[0])]}... (repeats)" if repeated else None


def series_trap(source: str, url: str, depth: int, depth_limit: int) -> str | None:
    """The trap's name, if a link at this depth is only the next number or date after its source."""
    if depth <= min(CALENDAR_DEPTH, max(depth_limit, SHORTEST_SERIES - 1)) or (shape := _shape(url)) != _shape(source):
        return None
    if _DATE.search(url):
        return f"{shape} (calendar)"
    return f"{shape} (numbered series)" if depth > min(SERIES_DEPTH, depth_limit) else None


def _shape(url: str) -> str:
    start = url.index("/", 8)
    return url[:start] + _NUMBER.sub("N", _MONTH.sub("N", url[start:]))
