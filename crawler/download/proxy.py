"""Read a proxy URL, keeping its credentials out of every message."""

from base64 import b64encode
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import unquote_to_bytes

from ada_url import URL

from crawler.download.origin import Origin, split_url
from taxonomy.errors import UserError


@dataclass(frozen=True)
class Proxy:
    origin: Origin
    authorization: bytes = field(repr=False)  # a whole header line, or nothing


@lru_cache(maxsize=256)
def check_proxy(url: str) -> Proxy:
    """Parse `[http://][user:password@]host[:port]`, or raise a UserError that does not repeat it."""
    try:
        parsed = URL(url if "://" in url else f"http://{url.strip()}")
    except ValueError:
        parsed = None
    if parsed and parsed.protocol != "http:":
        raise UserError("the proxy URL must start with http:// (https pages are tunnelled through it)")
    if not parsed or parsed.pathname != "/" or parsed.search or parsed.hash or parsed.port == "0":
        raise UserError(
            "the proxy URL is not of the form http://[user:password@]host:port (percent-encode / ? # in a password)"
        )
    authorization = b""
    if parsed.username or parsed.password:
        token = b64encode(unquote_to_bytes(f"{parsed.username}:{parsed.password}"))
        authorization = b"Proxy-Authorization: Basic %b\r\n" % token
    return Proxy(split_url(parsed.origin)[0], authorization)
