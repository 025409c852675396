"""A Scrapy downloader without slots, queues or delays, which the frontier has already seen to."""

import asyncio
from functools import cached_property
from typing import Any

from pydispatch import dispatcher
from scrapy import Request, signals
from scrapy.core.downloader import Downloader
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.internet.defer import Deferred


class DirectDownloader(Downloader):
    """Passes each request through the downloader middlewares, if there are any, straight to its handler."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._tasks: set[asyncio.Task[Any]] = set()

    def fetch(self, request: Request) -> Deferred[Response | Request]:  # type: ignore[override]
        task = asyncio.create_task(self._fetch(request))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return Deferred.fromFuture(task)

    def needs_backout(self) -> bool:
        return False

    async def stop(self) -> int:
        """Drop the downloads in flight, as Scrapy asks on a second Ctrl-C."""
        return sum(task.cancel() for task in self._tasks)

    @cached_property
    def _has_listeners(self) -> bool:
        """Asked once, at the first download. Sending these signals to nobody costs a tenth of a request's time."""
        sent = signals.request_reached_downloader, signals.response_downloaded, signals.request_left_downloader
        return any(list(dispatcher.getAllReceivers(self.signals.sender, signal)) for signal in sent)

    async def _fetch(self, request: Request) -> Response | Request:
        self.active.add(request)
        download = self._download_with_signals if self._has_listeners else self.handlers.download_request_async
        try:
            if self.middleware.middlewares:
                return await self.middleware.download_async(download, request)
            return await download(request)
        finally:
            self.active.discard(request)

    async def _download_with_signals(self, request: Request) -> Response:
        about = {"request": request, "spider": self.crawler.spider}
        self.signals.send_catch_log(signals.request_reached_downloader, **about)
        try:
            response = await self.handlers.download_request_async(request)
            self.signals.send_catch_log(signals.response_downloaded, response=response, **about)
            return response
        finally:
            self.signals.send_catch_log(signals.request_left_downloader, **about)
