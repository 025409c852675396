"""A loopback web server for tests. It doubles as a forward proxy for made-up hosts, and never connects anywhere."""

import socket
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Answer:
    body: str | bytes | Iterable[bytes] = b""  # an iterable is sent in chunks, and may sleep or never end
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    delay: float = 0.0
    raw: bool = False  # the body is the whole response, status line and all
    close: bool = False  # hang up afterwards, without notice


def redirect(location, status=301):
    return Answer(status=status, headers={"Location": location})


@dataclass
class Hit:
    time: float
    method: str
    host: str
    path: str
    headers: Message
    client_port: int  # tells connections apart

    @property
    def url(self):
        return f"http://{self.host}{self.path}"


class WebServer:
    """`routes` is a dict by whole URL or by path, or a function of the Hit.

    A route gives an Answer, HTML text, bytes, a status, None (404), a function of the Hit,
    or a list of these to give in turn, whose last one repeats. With `tls` (a server SSLContext) the server speaks
    https, or with `proxy` too, it accepts CONNECT and speaks https inside the tunnel.
    """

    def __init__(self, routes=None, *, tls=None, proxy=False, host="127.0.0.1"):
        self.routes = {} if routes is None else routes
        self.log: list[Hit] = []
        self.tls = tls
        self.is_https = bool(tls) and not proxy
        self.open_sockets = set()
        self.stopping = threading.Event()
        self._server = (_Server6 if ":" in host else _Server)((host, 0), _Handler)
        self._server.web = self
        self.port = self._server.server_port
        self.url = f"{'https' if self.is_https else 'http'}://{f'[{host}]' if ':' in host else host}:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopping.set()
        self._server.shutdown()
        self._server.server_close()
        for sock in list(self.open_sockets):
            with suppress(OSError):
                sock.shutdown(socket.SHUT_RDWR)

    def paths(self, host=None):
        return [hit.path for hit in self.log if host in (None, hit.host)]

    def answer(self, hit):
        route = self.routes if callable(self.routes) else self.routes.get(hit.url, self.routes.get(hit.path))
        if isinstance(route, list):
            route = route.pop(0) if len(route) > 1 else route[0]
        if callable(route):
            route = route(hit)
        if route is None or isinstance(route, int):
            return Answer(status=route or 404)
        return route if isinstance(route, Answer) else Answer(route)


class _Server(ThreadingHTTPServer):
    request_queue_size = 512

    def server_bind(self):  # the inherited one looks up the host's name
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]


class _Server6(_Server):
    address_family = socket.AF_INET6


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        web = self.server.web
        accepted = self.request
        web.open_sockets.add(accepted)
        with suppress(OSError):  # clients hang up on purpose
            if web.is_https:
                self._start_tls()
            super().handle()
        self.request.close()
        web.open_sockets.discard(accepted)

    def _start_tls(self):
        self.request = self.server.web.tls.wrap_socket(self.request.dup(), server_side=True)
        self.setup()

    def _record(self):
        host, path = self.headers.get("Host", ""), self.requestline.split()[1]
        if path.startswith("http://"):
            host, _, rest = path.removeprefix("http://").partition("/")
            path = f"/{rest}"
        hit = Hit(time.time(), self.command, host, path, self.headers, self.client_address[1])
        self.server.web.log.append(hit)
        return hit

    def do_CONNECT(self):
        self._record()
        if not self.server.web.tls:
            self.send_error(403)
            return
        self.wfile.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
        self._start_tls()

    def do_GET(self):
        answer = self.server.web.answer(self._record())
        self.server.web.stopping.wait(answer.delay)
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        whole = isinstance(body, bytes)
        if not answer.raw:
            self.send_response_only(answer.status)
            framing = {"Content-Length": str(len(body))} if whole else {"Transfer-Encoding": "chunked"}
            for name, value in {"Content-Type": "text/html; charset=utf-8", **framing, **answer.headers}.items():
                self.send_header(name, value)
            self.end_headers()
        chunked = not (whole or answer.raw)
        for part in [body] if whole else filter(None, body):
            self.wfile.write(b"%x\r\n%b\r\n" % (len(part), part) if chunked else part)
        if chunked:
            self.wfile.write(b"0\r\n\r\n")
        self.close_connection |= answer.close

    def log_message(self, *_):
        pass
