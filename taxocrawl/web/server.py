"""Running the app on a socket."""

import gc
import logging
import socket
import sys
from collections.abc import Callable

import uvicorn
from fastapi import FastAPI

from taxonomy.errors import UserError

_MOST_CONNECTIONS = 200


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0].lower()
        raise UserError(f"cannot listen on {host}, port {port}: {cause}; --port 0 picks a free port") from None


def base_url(listening: socket.socket) -> str:
    address, port = listening.getsockname()[:2]
    address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return f"http://{f'[{address}]' if ':' in address else address}:{port}"


class Server(uvicorn.Server):
    """`ready` is called once requests are answered. There is no access log, as a URL may hold a token."""

    def __init__(self, app: FastAPI, ready: Callable[[], None]) -> None:
        super().__init__(
            uvicorn.Config(
                app,
                log_config=None,
                access_log=False,
                server_header=False,
                ws="none",
                limit_concurrency=_MOST_CONNECTIONS,
                timeout_graceful_shutdown=5,
            )
        )
        self._ready = ready
        for name in ("uvicorn.error", "taxocrawl.web"):  # the command line's own handler drops tracebacks
            logging.getLogger(name).handlers, logging.getLogger(name).propagate = [logging.StreamHandler()], False

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            self._ready()


def favour_screens() -> None:
    """For a process that only serves."""
    sys.setswitchinterval(0.001)  # a screen takes back the interpreter from a preview after each call to Redis
    gc.freeze()  # a full collection would walk the libraries for a tenth of a second
