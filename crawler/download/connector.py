"""Open connections: the address rule, the race between addresses, proxy tunnels and TLS."""

import asyncio
import os
import socket
import ssl
from functools import cached_property

import aiohappyeyeballs

from crawler.download.addresses import Address, Network, is_permitted
from crawler.download.connection import Connection
from crawler.download.errors import FetchError
from crawler.download.origin import Origin
from crawler.download.proxy import Proxy
from crawler.download.reader import ResponseReader
from crawler.download.resolver import Resolver

_NEXT_ADDRESS_AFTER = 0.25  # seconds, as RFC 8305 recommends
_MOST_ADDRESSES = 4  # of each IP version: every attempt holds a descriptor
_NO_HANDSHAKE_TIMEOUT = 86400.0  # the download's own deadline covers the handshake


def permitted(origin: Origin, addresses: list[Address], networks: tuple[Network, ...]) -> list[Address]:
    """Those of a host's addresses that pass the address rule. None at all is a FetchError."""
    passed = [address for address in addresses if is_permitted(address, networks)]
    if not passed:
        raise FetchError("private-address", f"{origin.host_and_port} is at {addresses[0]}, which is not public")
    return passed


class Connector:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    async def direct(self, origin: Origin, *, trusted: bool, networks: tuple[Network, ...] = ()) -> Connection:
        addresses = await self._addresses(origin)
        connection = await _dial(origin, addresses if trusted else permitted(origin, addresses, networks))
        if origin.secure:
            await self._start_tls(connection, origin)
        return connection

    async def through(self, proxy: Proxy, origin: Origin) -> Connection:
        try:
            connection = await self.direct(proxy.origin, trusted=True)
        except FetchError as error:
            raise FetchError("proxy", error.detail) from None
        if origin.secure:
            await _tunnel(connection, proxy, origin)
            await self._start_tls(connection, origin)
        return connection

    async def _addresses(self, origin: Origin) -> list[Address]:
        if origin.address is None or origin.host == "localhost":  # which may have an IPv6 address too
            return await self._resolver.resolve(origin.host)
        return [origin.address]

    async def _start_tls(self, connection: Connection, origin: Origin) -> None:
        try:
            if not connection.is_open:
                raise ConnectionResetError("closed before the handshake")
            transport = await asyncio.get_running_loop().start_tls(
                connection.transport,
                connection,
                self._tls,
                server_hostname=origin.host.rstrip("."),
                ssl_handshake_timeout=_NO_HANDSHAKE_TIMEOUT,
            )
            if transport is None:
                raise ConnectionResetError("closed after the handshake")
        except BaseException as error:
            connection.close()
            if not isinstance(error, OSError | ValueError):
                raise
            cause = getattr(error, "verify_message", None) or getattr(error, "reason", None) or str(error)
            raise FetchError("tls", f"{origin.host_and_port}: {cause or 'closed during the handshake'}") from None
        connection.connection_made(transport)

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        """Trusts the system's authorities, or those in SSL_CERT_FILE. Made on first use, since it is slow to load."""
        context = ssl.create_default_context()
        context.set_alpn_protocols(["http/1.1"])
        return context


async def _dial(origin: Origin, addresses: list[Address]) -> Connection:
    """Connect to one of these very addresses, so that a second lookup cannot give another answer."""
    candidates: list[aiohappyeyeballs.AddrInfoType] = []
    for version in dict.fromkeys(address.version for address in addresses):
        family = socket.AF_INET if version == 4 else socket.AF_INET6
        for address in [address for address in addresses if address.version == version][:_MOST_ADDRESSES]:
            candidates.append((family, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", (str(address), origin.port)))
    try:
        sock = await aiohappyeyeballs.start_connection(candidates, happy_eyeballs_delay=_NEXT_ADDRESS_AFTER)
        _, connection = await asyncio.get_running_loop().create_connection(Connection, sock=sock)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else str(error)
        raise FetchError("connection", f"{origin.host_and_port}: {cause}") from None
    return connection


async def _tunnel(connection: Connection, proxy: Proxy, origin: Origin) -> None:
    target = origin.host_and_port.encode()
    reader = ResponseReader(0, head_only=True)
    await connection.exchange(
        b"CONNECT %b HTTP/1.1\r\nHost: %b\r\n%b\r\n" % (target, target, proxy.authorization), reader
    )
    if reader.status // 100 != 2:
        connection.close()
        reason = "proxy" if reader.status == 407 else "tunnel"  # the second may concern this host alone
        raise FetchError(reason, f"the proxy answered {reader.status} when asked for {origin.host_and_port}")
