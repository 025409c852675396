"""Name lookups through the system's resolver, cached."""

import asyncio
import socket
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address

from crawler.download.addresses import Address
from crawler.download.errors import FetchError

_CACHED_NAMES = 20_000
_CACHED_SECONDS = 300.0  # the system's resolver does not pass on a record's own lifetime

Lookup = Callable[[str], list[Address]]


def system_lookup(host: str) -> list[Address]:
    answers = socket.getaddrinfo(host.encode(), None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(ip_address(answer[4][0]) for answer in answers))


class Resolver:
    """Each lookup has a thread of its own: in a pool, a few slow names would hold up the rest, and the exit too."""

    def __init__(self, lookup: Lookup = system_lookup) -> None:
        self._lookup = lookup
        self._cache: OrderedDict[str, tuple[float, list[Address]]] = OrderedDict()
        self._pending: dict[str, asyncio.Future[list[Address] | str]] = {}

    async def resolve(self, host: str) -> list[Address]:
        expires, addresses = self._cache.get(host, (0.0, []))
        if expires > time.monotonic():
            return addresses
        if host not in self._pending:
            loop = asyncio.get_running_loop()
            threading.Thread(target=self._look_up, args=(host, loop), name="lookup", daemon=True).start()
            self._pending[host] = loop.create_future()
        answer = await asyncio.shield(self._pending[host])
        if isinstance(answer, str):
            raise FetchError("dns", f"{host}: {answer}")
        return answer

    def _look_up(self, host: str, loop: asyncio.AbstractEventLoop) -> None:
        answer: list[Address] | str
        try:
            answer = self._lookup(host) or "no address"
        except (OSError, ValueError) as error:
            answer = getattr(error, "strerror", None) or str(error)
        with suppress(RuntimeError):  # the loop has closed meanwhile
            loop.call_soon_threadsafe(self._deliver, host, answer)

    def _deliver(self, host: str, answer: list[Address] | str) -> None:
        self._pending.pop(host).set_result(answer)
        if not isinstance(answer, str):
            self._cache[host] = (time.monotonic() + _CACHED_SECONDS, answer)
            self._cache.move_to_end(host)
            if len(self._cache) > _CACHED_NAMES:
                self._cache.popitem(last=False)
