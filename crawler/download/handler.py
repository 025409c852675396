"""Our HTTP client as a Scrapy download handler."""

from dataclasses import replace

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.download.client import Client, Download
from crawler.download.origin import split_url
from crawler.download.rules import FetchRules

DOWNLOAD = "taxocrawl_download"  # in `meta`, which survives a middleware's `request.replace()`


class HttpHandler(BaseDownloadHandler):
    """Honours what downloader middlewares usually change: the URL, headers, method, body and `meta["proxy"]`."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._client = Client()
        self._default_rules = FetchRules(crawler.settings["USER_AGENT"])

    async def download_request(self, request: Request) -> Response:
        status, headers, body = await self._client.send(self._download_for(request))
        response = Response(request.url, status, body=body, request=request)
        dict.update(response.headers, headers)  # already in Scrapy's form; its own update() checks each value again
        return response

    async def close(self) -> None:
        self._client.close()

    def _download_for(self, request: Request) -> Download:
        meta = request.meta
        asked: Download = meta.get(DOWNLOAD) or Download(request.url, self._default_rules)
        rules = replace(asked.rules, proxy=meta["proxy"]) if "proxy" in meta else asked.rules
        trusted = asked.trusted and (request.url == asked.url or split_url(request.url)[0] == split_url(asked.url)[0])
        return Download(
            request.url, rules, trusted, asked.max_bytes, asked.truncate, request.headers, request.method, request.body
        )
