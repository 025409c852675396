"""What a directory's URLs tell: which are its own pages, which continue a page, and which lead out."""

import re
from functools import lru_cache
from urllib.parse import parse_qsl, unquote, urlsplit

from catalog.urls import normalize
from taxonomy.sections import Section
from taxonomy.text import one_line

_SCRIPT = r"\.(?:s?html?|php|aspx?|cgi|pl|jsp|cfm)"
_INDEX = re.compile(rf"/(?:index|default){_SCRIPT}$|{_SCRIPT}$", re.IGNORECASE)
_PAGE_PARAMETERS = {"page", "paged", "pg", "start", "offset", "after", "before", "cursor"}
_PAGE_SUFFIX = re.compile(r"/(?:page[/_-]?|index[_-]?|more)\d+$|[_-]page[_-]?\d+$")
_NUMBER_SUFFIX = re.compile(r"[/_-]?(?<!\d)\d{1,4}$")
_HOP = re.compile(
    rf"/(?:go|goto|out|outgoing|redir|redirect|visit|click|jump|away|exit|link|url|l|r)(?:{_SCRIPT})?(?P<key>/[^/?]+/?|/?\?.+)$"
)
_SHARE = re.compile(
    r"https?://(?:[\w-]+\.)*(?:facebook\.com/(?:sharer|share\.php|dialog/)|(?:twitter|x)\.com/(?:intent/|share\b)"
    r"|linkedin\.com/(?:shar|cws/share)|pinterest\.com/pin/create|reddit\.com/submit|t\.me/share|wa\.me/\?"
    r"|whatsapp\.com/send|addthis\.com/bookmark|addtoany\.com/(?:share|add_to)|news\.ycombinator\.com/submitlink"
    r"|bsky\.app/intent|validator\.w3\.org/check|jigsaw\.w3\.org/css-validator/check)"
)
_DOWNLOAD = re.compile(r"\.(?:pdf|jpe?g|png|gif|svg|webp|zip|gz|css|js|xml|rss|atom|txt|csv)$", re.IGNORECASE)
# First steps of a path that only say "a category follows".
_PREFIXES = {"category", "categories", "cat", "c", "dir", "directory", "section", "sections", "topics", "browse"}

Place = tuple[str, tuple[tuple[str, str], ...]]


@lru_cache(maxsize=256)
def place_of(url: str) -> Place:
    """A path and a query that are the same for all the pages of a section, and for all spellings of them."""
    parts = urlsplit(url)
    path = _PAGE_SUFFIX.sub("", _INDEX.sub("", parts.path).rstrip("/"))
    return path, tuple(sorted(pair for pair in parse_qsl(parts.query) if pair[0].lower() not in _PAGE_PARAMETERS))


def unnumbered(place: Place) -> Place:
    """Without a bare number, as in `/golf/2` or `?p=2`, which may count pages or be part of a name."""
    path, query = place
    if any(name == "p" for name, _ in query):
        return path, tuple(pair for pair in query if pair[0] != "p")
    return _NUMBER_SUFFIX.sub("", path), query


def is_below(place: Place, above: Place) -> bool:
    return place[0].startswith(above[0] + "/") and not above[1]


def same_host(url: str, other: str) -> bool:
    """Ports count; the scheme and `www.` do not."""
    return url.split("/", 3)[2].removeprefix("www.") == other.split("/", 3)[2].removeprefix("www.")


def is_share_button(url: str) -> bool:
    return bool(_SHARE.match(url))


def unwrapped(url: str, page_url: str) -> str:
    """The target of a link such as `/out?url=...`, or else the link itself."""
    if "?" in url and (same_host(url, page_url) or _HOP.search(url)):
        query = url.partition("?")[2]
        for value in (query, *(pair.partition("=")[2] for pair in query.split("&"))):
            value = value if re.match(r"https?://", value) else unquote(value)
            if re.match(r"https?://", value) and (target := normalize(value)) and not same_host(target, page_url):
                return target
    return url


class Scope:
    """The pages of the directory that starts at `root_url`: those in or under its folder."""

    def __init__(self, root_url: str) -> None:
        self.root_url = root_url
        self.root = place_of(root_url)
        path = urlsplit(root_url).path
        self._folder = path.rpartition("/")[0] if _INDEX.search(path) else self.root[0]

    def __contains__(self, url: str) -> bool:
        path = urlsplit(url).path
        inside = (path + "/").startswith(self._folder + "/") or place_of(url)[0] == self.root[0]
        return same_host(url, self.root_url) and inside and not _DOWNLOAD.search(path)

    def is_hop(self, url: str, opens_elsewhere: bool) -> bool:
        """Whether this is a redirect that hides its target, as `/go/17` does, and no section like `/games/go/`."""
        rest = url[url.index("/", 8) :]
        hop = _HOP.search(rest)
        if not hop:
            return False
        at_top = rest[: hop.start()] in ("", self._folder, "/cgi-bin") or url not in self
        return (
            opens_elsewhere or "?" in hop["key"] or (at_top and (url not in self or bool(re.search(r"\d", hop["key"]))))
        )

    def section(self, place: Place) -> Section:
        """The names in a page's URL, if it has any: `/c/17` and `?cat=17` have none."""
        path, query = place
        above = self.root[0] if is_below(place, self.root) else self._folder
        steps = [step for step in path.removeprefix(above).split("/") if step]
        if query != self.root[1] and path == self.root[0]:
            named = (value for name, value in query if name.lower() in _PREFIXES | {"path", "topic"})
            steps = [step for step in next(named, "").split("/") if step]
        elif len(steps) > 1 and steps[0] in _PREFIXES and not self._folder:
            steps = steps[1:] if steps[0] != "c" or steps[1].isdigit() else steps
        if (
            not steps
            or steps[0].isdigit()
            or any(value.isdigit() for name, value in query if (name, value) not in self.root[1])
        ):
            return ()
        return tuple(filter(None, map(_name, steps)))


def _name(step: str) -> str:
    name = one_line(re.sub("_" if "_" in step else r"-|(?<=\w)\+(?=\w)", " ", unquote(step)))
    return name.capitalize() if name.islower() else name
