"""Web addresses as people type them."""

import re
from functools import lru_cache

from catalog.urls import host_of, normalize, site_of
from crawler.extraction.limits import MAX_URL_CHARS

_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+-]*:(?!\d+(?:[/?#]|$))")
_WEB_SCHEME = re.compile(r"https?:", re.IGNORECASE)
_BARE = re.compile(r"(?://)?(?P<host>\[[0-9a-fA-F:.]+\]|[^\s/?#:@\\.][^\s/?#:@\\]*)(?P<port>:\d+)?(?:[/?#].*)?")
_SOUND_HOST = re.compile(r"https?://(?:[a-z0-9_-]++(?:\.[a-z0-9_-]++)*+\.?|\[[0-9a-f:.]+\])[:/]")
_IP_ADDRESS = re.compile(r"\d+\.\d+\.\d+\.\d+|\[.*")
_PRIVATE_DOMAINS = {"test", "example", "invalid", "localhost", "local", "internal", "lan"}


def seed_url(address: str) -> str | None:
    """The normalized URL, or None. Without a scheme, an address must start with something that can only be a host."""
    if not _WEB_SCHEME.match(address):
        bare = _BARE.fullmatch(address)
        if not bare or _SCHEME.match(address):
            return None
        scheme = "https://" if bare["port"] == ":443" else "http://"
        url = normalize(scheme + address.removeprefix("//") + ("/" if address == bare["host"] else ""))
        if url is None or not (bare["port"] or _IP_ADDRESS.fullmatch(bare["host"]) or _is_domain(host_of(url))):
            return None
    elif (url := normalize(address)) is None:
        return None
    # Browsers let `a.test,b.test` pass for a host, but no such name can be looked up.
    return url if len(url) <= MAX_URL_CHARS and _SOUND_HOST.match(url) else None


def why_not(address: str) -> str:
    """Why `seed_url` refused it."""
    if not address:
        return "no address"
    if address.lower().startswith("javascript:"):
        return "skipped a bookmarklet"
    if _WEB_SCHEME.match(address):
        return "the URL is too long" if len(address) > MAX_URL_CHARS else "not a valid URL"
    if re.match(r"[a-zA-Z][a-zA-Z0-9+-]*:\S", address):
        return "skipped, as only http and https are crawled"
    return "not a web address"


def _is_domain(host: str) -> bool:
    labels = host.rstrip(".").split(".")
    if len(labels) == 1:
        return host == "localhost"
    return labels[-1] in _PRIVATE_DOMAINS or _is_public(labels[-1]) or _is_public(".".join(labels[-2:]))


@lru_cache(maxsize=4096)
def _is_public(suffix: str) -> bool:
    """Under an unknown suffix, a whole host name is its own site."""
    host = f"a.b.c.{suffix}"
    return site_of(f"http://{host}/") != host
