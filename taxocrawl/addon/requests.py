"""A spider's requests, kept beside the frontier, which holds only their URLs."""

from collections.abc import Mapping

import msgspec
from scrapy import Request, Spider
from scrapy.utils.misc import load_object
from scrapy.utils.request import request_from_dict

from catalog.keys import Key, partition_of_host
from catalog.urls import host_of
from crawler.frontier.claims import Flag, Offer
from crawler.frontier.frontier import Frontier

_IDS = ("id", "parent_id")  # these have 128 bits, and MessagePack's numbers 64


class Unstorable(Exception):
    """Why a request cannot go through the frontier."""


def pack_request(request: Request, spider: Spider) -> bytes:
    """Only plain data is stored, and only if it reads back the same."""
    if request.method != "GET" or request.body:
        raise Unstorable("it is not a plain GET")
    if (request.dont_filter and not request.meta.get("is_start_request")) or request.meta.get("skip_dupefilter_once"):
        raise Unstorable("it may repeat a URL")
    try:
        fields = request.to_dict(spider=spider)
    except ValueError:
        raise Unstorable("its callback is not a method of the spider") from None
    fields |= {name: str(fields[name]) for name in _IDS if fields.get(name) is not None}
    try:
        packed = msgspec.msgpack.encode(fields, enc_hook=_plain_text)
        if msgspec.msgpack.decode(packed) == fields:
            return packed
    except (TypeError, ValueError, OverflowError, RecursionError):
        pass
    raise Unstorable("its meta or cb_kwargs hold more than dicts, lists, strings and numbers")


def _plain_text(value: object) -> str:
    """lxml has its own kind of string, which CrawlSpider puts in every request."""
    if isinstance(value, str):
        return str(value)
    raise TypeError


class StoredRequests:
    def __init__(self, frontier: Frontier, spider: Spider) -> None:
        self._frontier, self._spider = frontier, spider

    def admit(self, requests: Mapping[str, tuple[bytes, float]]) -> None:
        """Each normalized URL has a packed request and a priority. The first request for a URL stands."""
        self._frontier.store.send([("HSETNX", self._key(url), url, packed) for url, (packed, _) in requests.items()])
        # Depth and scope are the spider's own business, so to the frontier every URL is a seed.
        self._frontier.admit(Offer(url, 0, rank, Flag.HOME + Flag.TRUSTED) for url, (_, rank) in requests.items())

    def get(self, url: str) -> Request:
        packed = self._frontier.store.call("HGET", self._key(url), url)
        fields = msgspec.msgpack.decode(packed) if packed else {"url": url}
        fields |= {name: int(fields[name]) for name in _IDS if fields.get(name) is not None}
        if "_class" in fields and not issubclass(load_object(fields["_class"]), Request):
            raise TypeError(f"{fields['_class']} is not a kind of request")
        return request_from_dict(fields, spider=self._spider)

    def _key(self, url: str) -> bytes:
        return self._frontier.key(partition_of_host(host_of(url)), Key.REQUESTS)
