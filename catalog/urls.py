"""One spelling for each URL, and the origin, host and site that it belongs to.

Page ids hash the result of `normalize`, so its rules are part of the stored format.
"""

import re
import string
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from ada_url import join_url

if TYPE_CHECKING:
    from tldextract import TLDExtract

SAVED_SUFFIX = ".invalid"  # ends the made-up hosts of pages that were read from files; RFC 2606 reserves it

# Most links are already in normal form. These patterns recognize them in a fifth of the time that parsing takes.
_PLAIN_PATH = r"(?:/(?!\.)[\w\-.~!$&'()*+,;=:@]*+)++(?:\?[\w\-.~!$&()*+,;=:@/?]*+)?"
_is_plain_path = re.compile(rf"(?!//){_PLAIN_PATH}", re.ASCII).fullmatch
_is_plain_url = re.compile(rf"https?://(?:(?!xn--)[a-z0-9-]++\.)++[a-z]++{_PLAIN_PATH}", re.ASCII).fullmatch

_ESCAPE = re.compile(r"%(?![89A-F][0-9A-F])[0-9A-Fa-f]{2}")  # but not a byte of UTF-8 that is already in upper case
_STRAY_PERCENT = re.compile(r"%(?![0-9A-Fa-f]{2})")
_UNRESERVED = {f"%{ord(char):02X}": char for char in string.ascii_letters + string.digits + "-._~"}


def normalize(url: str, base: str | None = None) -> str | None:
    """Resolve `url` as a browser does, without fragment or credentials. None unless the result is http or https.

    Escapes are respelled as in RFC 3986, section 6.2.2. Nothing else is changed, since a server may tell apart
    trailing slashes, index files, `www.`, the case of a path and the order of parameters.
    """
    if _is_plain_url(url):
        return url
    try:
        resolved = join_url(base or "about:blank", url).partition("#")[0]
    except ValueError:
        return None
    if not resolved.startswith(("http://", "https://")):
        return None
    if "@" in resolved and (at := origin_of(resolved).rfind("@")) > 0:
        resolved = resolved[: resolved.index("/") + 2] + resolved[at + 1 :]
    # Next to a stray percent sign, decoding could spell a new escape: %%37E is not %7E.
    if "%" in resolved and not _STRAY_PERCENT.search(resolved):
        return _ESCAPE.sub(_respell, resolved)
    return resolved


def resolver(base: str) -> Callable[[str], str | None]:
    """A quicker `normalize` for the many links of one page. `base` is normalized."""
    origin = origin_of(base)

    def resolve(url: str) -> str | None:
        if url[:1] == "#":
            return base
        return origin + url if _is_plain_path(url) else normalize(url, base)

    return resolve


def origin_of(url: str) -> str:
    """`scheme://host`, with `:port` unless it is the scheme's own. `url` is normalized, here and below."""
    return url[: url.index("/", 8)]


def host_of(url: str) -> str:
    """The host without its port. An IPv6 address keeps its brackets."""
    host = url.split("/", 3)[2]
    return host if ":" not in host or host[-1] == "]" else host.rpartition(":")[0]


def site_of(url: str) -> str:
    """The registrable domain, counting private suffixes such as github.io, or else the host."""
    return _site_of_host(host_of(url))


def _respell(match: re.Match[str]) -> str:
    escape = match[0].upper()
    return _UNRESERVED.get(escape, escape)


@lru_cache(maxsize=50_000)
def _site_of_host(host: str) -> str:
    return _public_suffixes().extract_str(host).top_domain_under_public_suffix or host


@cache
def _public_suffixes() -> "TLDExtract":
    from tldextract import TLDExtract  # slow to import, and most commands never ask for a site

    return TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)
