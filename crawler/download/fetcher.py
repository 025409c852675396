"""How a spider downloads a URL through Scrapy's engine."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from crawler.download.client import Download
from crawler.download.errors import FetchError
from crawler.download.handler import DOWNLOAD
from crawler.download.origin import split_url
from crawler.download.rules import FetchRules


class Fetcher:
    def __init__(self, crawler: Crawler, rules: FetchRules) -> None:
        self._crawler = crawler
        self._rules = rules

    async def get(
        self,
        url: str,
        *,
        trusted: bool,
        etag: str = "",
        last_modified: str = "",
        max_bytes: int | None = None,
        truncate: bool = False,
    ) -> Response:
        """One exchange: a response of any status with its body decoded, or a FetchError.

        `trusted` lifts the address rule. `truncate` keeps the first `max_bytes` of a larger body.
        `etag` and `last_modified` are an earlier response's headers, decoded as Latin-1.
        """
        origin, _ = split_url(url)  # Scrapy would refuse a bad URL too, but with several kinds of error
        download = Download(url, self._rules, trusted, max_bytes, truncate)
        handler = "https" if origin.secure else "http"  # naming it spares Scrapy a slow parse of the URL
        request = Request(url, meta={DOWNLOAD: download, "verbatim_url": True, "download_handler": handler})
        if etag:
            request.headers[b"If-None-Match"] = etag.encode("latin-1", "replace")
        if last_modified:
            request.headers[b"If-Modified-Since"] = last_modified.encode("latin-1", "replace")
        try:
            return await self._crawler.engine.download_async(request)
        except IgnoreRequest as error:
            raise FetchError("ignored", str(error) or "dropped by a downloader middleware") from None
