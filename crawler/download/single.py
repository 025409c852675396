"""Fetch one page outside a crawl, with the same client and the same care."""

import asyncio
from typing import NamedTuple

from ada_url import join_url, normalize_url

from crawler.download.client import Client, Download, Reply
from crawler.download.errors import FetchError
from crawler.download.origin import split_url
from crawler.download.rules import FetchRules
from crawler.robots import MAX_ROBOTS_BYTES, Robots

MAX_REDIRECTS = 10
_REDIRECT_STATUSES = frozenset({301, 302, 303, 307, 308})


class FetchedPage(NamedTuple):
    url: str  # after redirects
    status: int
    headers: dict[str, str]  # by lower-case name; the values of a repeated header are joined with commas
    body: bytes


def fetch_page(url: str, rules: FetchRules, *, trusted: bool) -> FetchedPage:
    """Follow redirects and obey each site's robots.txt, or raise FetchError.

    `trusted` lifts the address rule for the first host and port only. This blocks, so a coroutine calls it in a thread.
    """
    try:
        url = normalize_url(url)
    except ValueError:
        raise FetchError("bad-url", "not a valid URL") from None
    return asyncio.run(_Visit(rules, split_url(url)[0].host_and_port if trusted else None).page(url))


class _Visit:
    def __init__(self, rules: FetchRules, trusted_host_and_port: str | None) -> None:
        self._rules = rules
        self._trusted = trusted_host_and_port
        self._client = Client()
        self._robots: dict[str, Robots] = {}

    async def page(self, url: str) -> FetchedPage:
        try:
            url, reply = await self._follow(url, is_robots=False)
        finally:
            self._client.close()
        headers = {name.lower(): b", ".join(dict.fromkeys(values)) for name, values in reply.headers.items()}
        text = {name.decode("latin-1"): value.decode("latin-1") for name, value in headers.items()}
        return FetchedPage(url, reply.status, text, reply.body)

    async def _follow(self, url: str, *, is_robots: bool) -> tuple[str, Reply]:
        for _ in range(MAX_REDIRECTS + 1):
            trusted = split_url(url)[0].host_and_port == self._trusted
            if not is_robots and not (await self._robots_for(url)).allows(url):
                raise FetchError("robots", f"robots.txt does not allow {url}")
            limit = MAX_ROBOTS_BYTES if is_robots else None
            reply = await self._client.send(Download(url, self._rules, trusted, limit, truncate=is_robots))
            if reply.status not in _REDIRECT_STATUSES or b"Location" not in reply.headers:
                return url, reply
            try:
                url = join_url(url, reply.headers[b"Location"][-1].decode(errors="replace"))
            except ValueError:
                raise FetchError("bad-url", "a redirect leads to an invalid URL") from None
        raise FetchError("redirects", f"more than {MAX_REDIRECTS} redirects")

    async def _robots_for(self, url: str) -> Robots:
        location = join_url(url, "/robots.txt")
        if location not in self._robots:
            self._robots[location] = Robots.parse(await self._robots_text(location))
        return self._robots[location]

    async def _robots_text(self, location: str) -> bytes:
        """As RFC 9309 has it, a missing file allows everything and a failing server nothing."""
        try:
            _, reply = await self._follow(location, is_robots=True)
        except FetchError as error:
            if error.reason == "redirects":
                return b""
            raise
        if reply.status >= 500 or reply.status == 429:
            raise FetchError("robots", f"robots.txt answered {reply.status}, so nothing may be fetched for now")
        return reply.body if reply.status < 300 else b""
