"""Carrying out a claim with the project's own downloader, and handing the result to its spider."""

import asyncio
import time
from typing import Any, cast

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.utils.defer import maybe_deferred_to_future
from scrapy.utils.misc import load_object
from twisted.python.failure import Failure

from catalog.pages.entries import REDIRECT, STORED, Arrival, Visit
from catalog.urls import normalize
from crawler.download.errors import FetchError
from crawler.download.fetcher import Fetcher
from crawler.frontier.claims import Claim, Ending
from crawler.membership import Membership
from crawler.visiting import Outcome, Visitor
from taxocrawl.addon.requests import StoredRequests

_CLAIMED = "taxocrawl_claimed"  # in `meta` during a download: the URL that the frontier gave leave for
_ROBOTS_META = dict.fromkeys(("dont_redirect", "dont_retry", "dont_obey_robotstxt", "allow_offsite"), True)


class _Redirected(IgnoreRequest):
    def __init__(self, request: Request) -> None:
        self.request = request


class RedirectsToFrontier:
    """A downloader middleware. Scrapy builds a redirect's request as usual, but it must wait its turn."""

    def process_request(self, request: Request) -> None:
        if _CLAIMED in request.meta and normalize(request.url) != request.meta[_CLAIMED]:
            raise _Redirected(request)


class SpiderVisitor(Visitor):
    """A claim is finished only after its callback has run and its items have left the pipelines."""

    def __init__(self, crawler: Crawler, membership: Membership, requests: StoredRequests) -> None:
        super().__init__(membership.frontier, cast(Fetcher, self), membership.scope, archive=None)
        self._engine, self._requests = crawler.engine, requests
        retried = crawler.settings.getlist("RETRY_EXCEPTIONS")
        self._transient = tuple(load_object(kind) for kind in retried)
        self._results: dict[str, tuple[Request, Response | Exception]] = {}

    async def download(self, claim: Claim) -> Outcome:
        self._give_up_if_closing()
        # A closing spider waits for the requests in the engine's slot, and there is no public way to add one.
        slot, token = self._engine._slot, Request(claim.url)
        assert slot
        slot.add_request(token)
        try:
            return await self._carry_out(claim)
        finally:
            slot.remove_request(token)

    async def _carry_out(self, claim: Claim) -> Outcome:
        verdict = await super().download(claim)
        request, result = self._results.pop(claim.url, None) or (self._requests.get(claim.url), None)
        outcome = verdict if isinstance(verdict, Outcome) else _finished(claim, verdict.status)
        if outcome.ending == Ending.RETRY or outcome.arrival is None:
            return outcome
        if isinstance(result, _Redirected):
            self._engine.crawl(result.request)
        else:
            given = result if isinstance(result, Response) else Failure(result or IgnoreRequest(_why(outcome.arrival)))
            await maybe_deferred_to_future(self._engine.scraper.enqueue_scrape(given, request))
        return outcome

    async def get(self, url: str, *, truncate: bool = False, **_: Any) -> Response:
        """What `Visitor` asks of a `Fetcher`. Only robots.txt is asked for with `truncate`."""
        self._give_up_if_closing()
        request = Request(url, meta=_ROBOTS_META) if truncate else self._requests.get(url)
        result = await self._send(request, url)
        if not truncate:
            self._results[url] = (request, result)
        if isinstance(result, _Redirected):
            return Response(url, 302)
        if isinstance(result, Exception):
            self._give_up_if_closing()
            raise FetchError("connection" if isinstance(result, self._transient) else "ignored", type(result).__name__)
        return result

    async def _send(self, request: Request, url: str) -> Response | Exception:
        ours = {_CLAIMED: url, "dont_retry": True}  # the frontier retries, for all workers at once
        request.meta.update(ours)
        result: Response | Exception
        try:
            result = await self._engine.download_async(request)
        except Exception as error:
            result = error
        for each in (request, getattr(result, "request", None) or request):
            for key in ours:
                each.meta.pop(key, None)
        return result

    def _give_up_if_closing(self) -> None:
        if not self._engine.running:
            raise asyncio.CancelledError  # the claim goes back to the frontier


def _finished(claim: Claim, status: int) -> Outcome:
    fate = STORED if status < 300 else REDIRECT if status < 400 else f"http-{status}"
    return Outcome(claim, Arrival.without_page(claim.url, Visit(time.time(), fate)))


def _why(arrival: Arrival) -> str:
    return f"{arrival.visit.fate} {arrival.visit.detail}".strip()
