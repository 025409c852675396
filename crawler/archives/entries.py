"""What the readers of all formats share."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import NamedTuple

from catalog.page import Page

MAX_ENTRY_BYTES = 32 * 2**20  # of one response, line or saved page, once decompressed
TOO_LARGE = f"larger than {MAX_ENTRY_BYTES // 2**20} MB"
_LAST_TIMESTAMP = 2**33  # in the year 2242; a larger number is not in seconds

Reject = Callable[[str, str], None]  # takes a place and a reason


class Entry(NamedTuple):
    """A page as a file has it. Parsing is most of the work, so it is put off, and another process can do it."""

    url: str
    content: Page | Callable[[], Page]
    size: int = 0
    at: float | None = None  # when it was fetched, if that is known

    def page(self) -> Page:
        return self.content if isinstance(self.content, Page) else self.content()


def timestamp(when: object) -> float | None:
    """Seconds since 1970, from those or from an ISO 8601 time, which is in UTC unless it says otherwise."""
    if isinstance(when, str):
        try:
            moment = datetime.fromisoformat(when)
        except ValueError:
            return None
        when = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return when if isinstance(when, int | float) and 0 < when < _LAST_TIMESTAMP else None
