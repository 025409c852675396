"""The HTTP client under both the Scrapy handler and one-off fetches."""

import asyncio
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from crawler.download.connection import Connection
from crawler.download.connector import Connector, permitted
from crawler.download.deadlines import Deadline, Deadlines
from crawler.download.decoding import ACCEPT_ENCODING, decode
from crawler.download.errors import FetchError
from crawler.download.origin import Origin, split_url
from crawler.download.pool import Pool
from crawler.download.proxy import Proxy, check_proxy
from crawler.download.reader import HeaderLists, ResponseReader
from crawler.download.resolver import Resolver
from crawler.download.rules import FetchRules

_ACCEPT = b"text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
_PROXY_AUTHORIZATION = b"Proxy-Authorization"
_LINE_BREAKS = re.compile(rb"[\r\n\0]")


@dataclass(slots=True)
class Download:
    """One request, and the limits on its answer."""

    url: str
    rules: FetchRules
    trusted: bool = False  # the operator named this host and port, so the address rule does not apply
    max_bytes: int | None = None  # in place of the rules' limit
    truncate: bool = False  # keep the start of a body that is too large
    headers: Mapping[bytes, list[bytes]] = field(default_factory=dict, repr=False)
    method: str = "GET"
    body: bytes = b""


class Reply(NamedTuple):
    status: int
    headers: HeaderLists  # without those that describe the body as it was on the wire
    body: bytes


class Client:
    """Use it within one event loop, and close it there."""

    def __init__(self, resolver: Resolver | None = None, pool: Pool | None = None) -> None:
        self._connector = Connector(resolver or Resolver())
        self._pool = pool or Pool()
        self._deadlines = Deadlines()

    async def send(self, download: Download) -> Reply:
        """The server's answer, whatever its status, or a FetchError."""
        rules = download.rules
        limit = download.max_bytes or rules.max_bytes
        reader = ResponseReader(limit, truncate=download.truncate, head_only=download.method == "HEAD")
        deadline = Deadline(asyncio.timeout(None), rules.timeout, reader)
        try:
            async with deadline.timeout:
                self._deadlines.start(deadline)
                await self._exchange(download, reader)
        except TimeoutError:
            if deadline.still_streaming:
                raise FetchError("endless", f"the body was still coming after {rules.timeout:g} s") from None
            raise FetchError("timeout", f"no complete answer in {rules.timeout:g} s") from None
        finally:
            self._deadlines.stop(deadline)
        return _decoded(reader, limit, download.truncate)

    def close(self) -> None:
        self._pool.close()

    async def _exchange(self, download: Download, reader: ResponseReader) -> None:
        rules = download.rules
        origin, path = split_url(download.url)
        proxy = _proxy_for(download)
        if origin.address and not download.trusted:
            permitted(origin, [origin.address], rules.networks)
        forwarder = None if origin.secure else proxy
        request = _request_bytes(download, origin, path, forwarder)
        # A connection that one request was entitled to must not serve another that would have been refused.
        route = forwarder or (origin, proxy, download.trusted, rules.networks)
        connection = self._pool.take(route) if download.method in ("GET", "HEAD") else None
        if connection is None or not await _exchange_unless_stale(connection, request, reader):
            if proxy:
                connection = await self._connector.through(proxy, origin)
            else:
                connection = await self._connector.direct(origin, trusted=download.trusted, networks=rules.networks)
            await connection.exchange(request, reader)
        if reader.reusable and connection.is_open:
            self._pool.keep(route, connection)
        else:
            connection.close()
        if forwarder and reader.status == 407:
            raise FetchError("proxy", "the proxy wants other credentials (407)")


async def _exchange_unless_stale(connection: Connection, request: bytes, reader: ResponseReader) -> bool:
    """False if the server had given up this kept-alive connection, and so answered nothing."""
    try:
        await connection.exchange(request, reader)
    except FetchError:
        if reader.received:
            raise
        return False
    return True


def _own_fields(download: Download) -> dict[bytes, bytes]:
    """The request's own headers, each on one line: an ETag is a stranger's text."""
    return {
        _LINE_BREAKS.sub(b"", name).title(): _LINE_BREAKS.sub(b" ", b", ".join(values))
        for name, values in download.headers.items()
    }


def _proxy_for(download: Download) -> Proxy | None:
    if not download.rules.proxy:
        return None
    proxy = check_proxy(download.rules.proxy)
    if given := _own_fields(download).get(_PROXY_AUTHORIZATION):  # as Scrapy's middlewares pass credentials
        return replace(proxy, authorization=b"%b: %b\r\n" % (_PROXY_AUTHORIZATION, given))
    return proxy


def _request_bytes(download: Download, origin: Origin, path: bytes, forwarder: Proxy | None) -> bytes:
    fields = {
        b"Host": origin.authority,
        b"User-Agent": download.rules.user_agent.encode(),
        b"Accept": _ACCEPT,
        b"Accept-Encoding": ACCEPT_ENCODING,
        **_own_fields(download),
    }
    fields.pop(_PROXY_AUTHORIZATION, None)  # never for the site's eyes
    if download.body or download.method not in ("GET", "HEAD"):
        fields[b"Content-Length"] = b"%d" % len(download.body)
    return b"%b %b HTTP/1.1\r\n%b\r\n%b\r\n%b" % (
        download.method.encode(),
        b"http://" + origin.authority + path if forwarder else path,
        b"\r\n".join(map(b": ".join, fields.items())),
        forwarder.authorization if forwarder else b"",
        download.body,
    )


def _decoded(reader: ResponseReader, limit: int, truncate: bool) -> Reply:
    headers, body = reader.headers, reader.body
    headers.pop(b"Transfer-Encoding", None)
    headers.pop(b"Content-Length", None)
    if codings := headers.pop(b"Content-Encoding", None):
        try:
            body = decode(body, b",".join(codings), limit, partial=reader.cut)
        except FetchError:
            if reader.status < 300:
                raise
            body = b""  # redirects and error pages are often mislabelled, and their status is what counts
    if len(body) > limit and not truncate:
        raise FetchError("too-large", f"the body expands to over {limit:,} bytes")
    return Reply(reader.status, headers, body[:limit])
