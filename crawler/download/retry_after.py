"""The Retry-After header (RFC 9110, section 10.2.3)."""

import re
from datetime import UTC
from email.utils import parsedate_to_datetime

_SECONDS = re.compile(r"[0-9]+(\.[0-9]+)?")
_LONGEST = 10 * 365 * 86400.0  # keeps a row of nines finite


def retry_after(header: str, now: float) -> float | None:
    """Seconds to wait from the Unix time `now`, or None if the header is neither a number nor a date."""
    header = header.strip()
    if _SECONDS.fullmatch(header):
        return min(float(header), _LONGEST)
    try:
        date = parsedate_to_datetime(header)
        wait = date.replace(tzinfo=date.tzinfo or UTC).timestamp() - now
    except (ValueError, OverflowError):
        return None
    return min(max(wait, 0.0), _LONGEST)
