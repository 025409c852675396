"""The project's settings, downloader and handler under Scrapy's engine, in a process of their own."""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from scrapy import Spider, signals
from scrapy.exceptions import IgnoreRequest

from crawler.download.errors import FetchError
from crawler.download.fetcher import Fetcher
from crawler.download.rules import FetchRules
from tests.support.web import Answer, WebServer, redirect


class Probe(Spider):
    name = "probe"

    async def start(self):
        fetcher = Fetcher(self.crawler, FetchRules("probe/1"))
        outcomes = {"loop": type(asyncio.get_running_loop()).__module__}
        outcomes["extensions"] = [type(extension).__name__ for extension in self.crawler.extensions.middlewares]
        for path in self.paths.split():
            try:
                url = self.base + path if path.startswith("/") else path
                response = await fetcher.get(url, trusted=True, etag='"é"', last_modified="then")
                outcomes[path] = [response.status, response.body.decode(), response.headers["content-type"].decode()]
            except FetchError as error:
                outcomes[path] = error.reason
        slow = asyncio.create_task(fetcher.get(f"{self.base}/slow", trusted=True))
        await asyncio.sleep(0.2)
        slow.cancel()
        await asyncio.wait([slow])
        await asyncio.sleep(0.05)
        yield outcomes | {"cancelled": slow.cancelled(), "active": len(self.crawler.engine.downloader.active)}


class UsersMiddleware:
    @classmethod
    def from_crawler(cls, crawler):
        middleware = cls()
        crawler.signals.connect(middleware.downloaded, signals.response_downloaded)
        return middleware

    def downloaded(self, request):
        request.meta["mark"] = b"!"

    def process_request(self, request):
        request.headers["User-Agent"] = "theirs"
        if request.url.endswith("/ignored"):
            raise IgnoreRequest
        if request.url.endswith("/elsewhere"):
            return request.replace(url=os.environ["OTHER_SERVER"])
        if request.url.endswith("/proxied"):
            request.meta["proxy"] = os.environ["OTHER_SERVER"]
        return None

    def process_response(self, request, response):
        return response.replace(body=response.body.upper() + request.meta["mark"])


@pytest.fixture
def other():
    with WebServer({"/proxied": "by proxy"}) as server:
        yield server


def probe(web, other, paths, middlewares):
    web.routes["/slow"] = Answer(delay=60)
    command = [sys.executable, "-m", "scrapy", "runspider", __file__, "-a", f"base={web.url}", "-a", f"paths={paths}"]
    command += ["-s", "ITEM_PIPELINES={}", "-s", "SPIDER_MODULES=", "-o", "-:jsonl"]
    command += ["-s", f"DOWNLOADER_MIDDLEWARES={json.dumps(middlewares)}"]
    environment = {**os.environ, "http_proxy": other.url, "no_proxy": "", "OTHER_SERVER": other.url}
    run = subprocess.run(command, cwd=Path(__file__).parents[3], env=environment, capture_output=True, timeout=50)
    assert not run.stderr, run.stderr.decode()
    outcomes = json.loads(run.stdout)
    assert (outcomes["cancelled"], outcomes["active"]) == (True, 0)
    return outcomes


def test_one_exchange_a_request_and_none_of_scrapys_defaults(web, other):
    web.routes |= {"/moved": redirect("/"), "/busy": 503, "/cut": Answer(raw=True, close=True)}
    outcomes = probe(web, other, "/cut / /moved /busy /a|%7e file:///x data:,x", {})
    assert outcomes["/"] == [200, "home", "text/html; charset=utf-8"]
    assert [outcomes["/moved"][0], outcomes["/busy"][0], outcomes["/cut"]] == [301, 503, "connection"]
    assert outcomes["file:///x"] == outcomes["data:,x"] == "bad-url"
    assert (outcomes["loop"], outcomes["extensions"]) == ("uvloop", ["FeedExporter"])
    assert web.paths()[:5] == ["/cut", "/", "/moved", "/busy", "/a|%7e"]
    sent = web.log[0].headers
    assert (sent["User-Agent"], sent["If-None-Match"], sent["If-Modified-Since"]) == ("probe/1", '"é"', "then")
    assert not other.log


def test_a_users_middleware_works_but_cannot_carry_trust_elsewhere(web, other):
    middlewares = {"tests.crawler.download.test_fetcher.UsersMiddleware": 500}
    outcomes = probe(web, other, "/ /ignored /elsewhere /proxied", middlewares)
    assert (outcomes["/"][1], outcomes["/proxied"][1]) == ("HOME!", "BY PROXY!")
    assert (outcomes["/ignored"], outcomes["/elsewhere"]) == ("ignored", "private-address")
    assert web.log[0].headers.get_all("User-Agent") == ["theirs"]
    assert other.paths() == ["/proxied"]
