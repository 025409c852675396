"""Which links a crawl follows, and why it leaves the others."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from catalog.urls import host_of, site_of
from crawler.crawl import Crawl
from crawler.frontier.claims import Claim, Flag, Kind, Offer
from crawler.traps import SHORTEST_SERIES, repeating_trap, series_trap

_NOT_PAGES = frozenset(
    "7z aac apk avi avif bin bmp bz2 css deb dmg doc docx eps epub exe flac flv gif gz ico iso jar jpeg jpg m4a m4v "  # noqa: SIM905
    "mkv mov mp3 mp4 mpeg mpg msi odp ods odt ogg otf png ppt pptx ps psd rar rpm svg swf tar tgz tif tiff ttf wav "
    "webm webp wmv woff woff2 xls xlsx xz zip".split()
)
_REMEMBERED = 200_000  # offers, at about 200 bytes each
_TRAPS_NAMED = 100


def is_within(url: str, hosts: frozenset[str]) -> bool:
    """Whether the URL is on one of the hosts or a subdomain of one."""
    labels = host_of(url).rstrip(".").split(".")
    return any(".".join(labels[start:]) in hosts for start in range(len(labels)))


class Scope:
    """Turns a page's links into offers to the frontier, and counts in `tally` each link that it refuses."""

    def __init__(self, crawl: Crawl) -> None:
        self.blocked: frozenset[str] = frozenset()
        self.tally: Counter[str] = Counter()
        self._settings = settings = crawl.settings
        self._flags = Flag.IF_NEW.value if crawl.is_recrawl else ""
        self._include = [re.compile(pattern).search for pattern in settings.include]
        self._exclude = [re.compile(pattern).search for pattern in settings.exclude]
        self._offered: dict[str, tuple[int, float]] = {}
        self._traps: set[str] = set()

    def forget_offers(self) -> None:
        self._offered.clear()

    def is_blocked(self, url: str) -> bool:
        return bool(self.blocked) and is_within(url, self.blocked)

    def is_series(self, source: str, url: str, depth: int) -> bool:
        return self._is_trap(series_trap(source, url, depth, self._settings.depth))

    def may_leave(self, source: str, is_home: bool, url: str) -> bool:
        """Whether a link is in scope even if it does not lead to a seed's site."""
        scope = self._settings.scope
        return scope == "web" or (scope == "listed" and is_home) or site_of(url) == site_of(source)

    def refusal(self, url: str, kind: Kind = Kind.PAGE, is_seed: bool = False) -> str | None:
        """Why no link to this URL is followed, wherever it stands."""
        if len(url) > self._settings.max_url_length:
            return "url-too-long"
        if self.is_blocked(url):
            return "blocked"
        if any(search(url) for search in self._exclude):
            return "excluded"
        if is_seed or kind == Kind.LISTING:
            return None
        if self._include and not any(search(url) for search in self._include):
            return "not-included"
        if "?" not in url and url.rpartition(".")[2].lower() in _NOT_PAGES:
            return "not-a-page"
        return "trap" if self._is_trap(repeating_trap(url)) else None

    def links(self, source: Claim, urls: Sequence[str], priorities: Sequence[float] | None = None) -> Iterator[Offer]:
        """`priorities` are for a focused crawl; any other goes breadth first."""
        depth, limit, offered = source.depth + 1, self._settings.depth, self._offered
        if depth > limit:
            new = urls if depth >= SHORTEST_SERIES else ()
            traps = sum(self.is_series(source.url, url, depth) for url in new if url not in offered)
            self.tally.update({"refused:trap": traps, "refused:too-deep": len(urls) - traps})
            return
        if len(offered) > _REMEMBERED:
            offered.clear()
        for url, priority in zip(urls, priorities or [depth] * len(urls), strict=True):
            known = offered.get(url)
            if known and known[0] <= depth and known[1] <= priority:
                continue
            if reason := "trap" if self.is_series(source.url, url, depth) else self.refusal(url):
                self.tally[f"refused:{reason}"] += 1
                continue
            flags = self._flags + self._condition(source, url)
            if Flag.IF_HOME not in flags:
                offered[url] = (depth, priority)
            yield Offer(url, depth, priority, flags)

    def redirect(self, source: Claim, url: str) -> Iterator[Offer]:
        """A redirect keeps its depth. A seed's makes the new site a seed's too, and only `site` scope stops others."""
        is_seed = source.is_seed
        flags = Flag.HOME.value if is_seed else self._condition(source, url) if self._settings.scope == "site" else ""
        too_many = source.redirects >= self._settings.max_redirects
        if reason := "too-many-redirects" if too_many else self.refusal(url, source.kind, is_seed):
            self.tally[f"refused:{reason}"] += 1
        else:
            # Ahead of everything, as a browser would follow it at once.
            yield Offer(url, source.depth, -2.0, flags + self._flags, source.kind, source.redirects + 1)

    def listed(self, urls: Iterable[str], kind: Kind, flags: str, redirects: int = 0) -> Iterator[Offer]:
        """Offers at depth 0, for what a sitemap or a directory lists."""
        for url in urls:
            if reason := self.refusal(url, kind):
                self.tally[f"refused:{reason}"] += 1
            else:
                yield Offer(url, 0, 0.0, flags + self._flags, kind, redirects)

    def _condition(self, source: Claim, url: str) -> str:
        return "" if self.may_leave(source.url, source.home, url) else Flag.IF_HOME.value

    def _is_trap(self, name: str | None) -> bool:
        if name and (name in self._traps or len(self._traps) < _TRAPS_NAMED):
            self._traps.add(name)
            self.tally[f"trap:{name}"] += 1
        return name is not None
