"""Idle connections, kept for a short while and in bounded number."""

import asyncio
import resource
from collections import OrderedDict
from collections.abc import Hashable

from crawler.download.connection import Connection
from taxonomy.errors import UserError

_IDLE_SECONDS = 15.0  # several times the usual delay between two requests to a host
_MOST_IDLE = 256


def allow_connections(at_once: int) -> None:
    """Raise this process's limit on open files, which starts as low as 256."""
    needed = 2 * at_once + _MOST_IDLE + 100  # one being made may try two addresses
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if most != resource.RLIM_INFINITY and most < needed - at_once:
        raise UserError(f"this machine allows {most} open files; raise `ulimit -Hn`, or lower --concurrency")
    if allowed != resource.RLIM_INFINITY and allowed < needed:
        resource.setrlimit(
            resource.RLIMIT_NOFILE, (needed if most == resource.RLIM_INFINITY else min(needed, most), most)
        )


class Pool:
    def __init__(self, capacity: int | None = None, idle_seconds: float = _IDLE_SECONDS) -> None:
        descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        self._capacity = capacity or (min(_MOST_IDLE, descriptors // 4) if descriptors > 0 else _MOST_IDLE)
        self._idle_seconds = idle_seconds
        self._by_route: dict[Hashable, list[Connection]] = {}
        self._by_age: OrderedDict[Connection, tuple[Hashable, float]] = OrderedDict()
        self._sweep: asyncio.TimerHandle | None = None

    def take(self, route: Hashable) -> Connection | None:
        """The open connection on this route that was used last, if any."""
        while idle := self._by_route.get(route):
            connection = self._remove(idle[-1])
            if connection.is_open:
                return connection
        return None

    def keep(self, route: Hashable, connection: Connection) -> None:
        loop = asyncio.get_running_loop()
        self._by_route.setdefault(route, []).append(connection)
        self._by_age[connection] = route, loop.time() + self._idle_seconds
        if len(self._by_age) > self._capacity:
            self._remove(next(iter(self._by_age))).close()
        if self._sweep is None:
            self._sweep = loop.call_later(self._idle_seconds, self._expire)

    def close(self) -> None:
        for connection in list(self._by_age):
            self._remove(connection).close()
        if self._sweep:
            self._sweep.cancel()
            self._sweep = None

    def _remove(self, connection: Connection) -> Connection:
        route, _ = self._by_age.pop(connection)
        idle = self._by_route[route]
        idle.remove(connection)
        if not idle:
            del self._by_route[route]
        return connection

    def _expire(self) -> None:
        loop = asyncio.get_running_loop()
        for connection, (_, expires) in list(self._by_age.items()):
            if expires <= loop.time():
                self._remove(connection).close()
        self._sweep = loop.call_later(self._idle_seconds / 4, self._expire) if self._by_age else None
