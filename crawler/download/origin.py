"""Split a URL into where to connect and what to ask for."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote

from ada_url import URL

from crawler.download.addresses import Address, literal_address
from crawler.download.errors import FetchError

_PARTS = re.compile(r"(https?://[^/?#\\]+)([/?][^#]*)?(?:#.*)?", re.IGNORECASE | re.DOTALL)
_UNSENDABLE = re.compile(r"[^!-~]+")


class Origin(NamedTuple):
    secure: bool
    host: str  # normalized as browsers do, without an IPv6 address's brackets
    port: int
    authority: bytes  # for the Host header
    address: Address | None  # what the host stands for without a lookup

    @property
    def host_and_port(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def split_url(url: str) -> tuple[Origin, bytes]:
    """The origin, and the path with its query. Only what cannot stand in a request line is escaped."""
    parts = _PARTS.fullmatch(url)
    if parts is None:
        raise FetchError("bad-url", "not an http or https URL")
    path = _UNSENDABLE.sub(lambda run: quote(run[0], errors="replace"), parts[2] or "/").encode()
    return _parse_origin(parts[1]), path if path.startswith(b"/") else b"/" + path


@lru_cache(maxsize=4096)
def _parse_origin(text: str) -> Origin:
    # The browsers' parser turns hosts such as 0x7f.1 into the address that a resolver or proxy would make of them.
    try:
        url = URL(text)
    except ValueError:
        raise FetchError("bad-url", "the host or port is not valid") from None
    secure = url.protocol == "https:"
    host = url.hostname.strip("[]")
    return Origin(secure, host, int(url.port or (443 if secure else 80)), url.host.encode(), literal_address(host))
