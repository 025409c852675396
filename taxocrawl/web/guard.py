"""What every request passes first: Host, Origin, token and size. Every response gets the security headers."""

from collections.abc import Callable, Collection
from ipaddress import ip_address

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from catalog.store import StoreError
from catalog.tokens import Token
from taxocrawl.web.errors import Refusal
from taxonomy.text import MEGABYTE, quoted

MOST_BODY_BYTES = 4 * MEGABYTE
MOST_URL_BYTES = 56_000  # the HTTP parser gives up at 64 KB
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_READING = ("GET", "HEAD")
_HARMLESS_POSTS = ("/api/classify", "/api/changes/preview", "/parts/preview", "/sign-out")


def cookie_name(request: Request) -> str:
    """Browsers do not keep cookies apart by port."""
    return f"taxocrawl-{request.url.port or 0}"


class Guard:
    """`hosts` are the names that the server answers to, besides localhost and IP addresses.

    An address is safe because the attack on a loopback server, DNS rebinding, needs a name.
    """

    def __init__(
        self,
        app: ASGIApp,
        hosts: Collection[str],
        find_token: Callable[[str], Token | None],
        refuse: Callable[[Request, Exception], Response],
    ) -> None:
        self._app, self._find_token, self._refuse = app, find_token, refuse
        self._hosts = {"localhost", *(host.lower() for host in hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request, cookie = Request(scope, receive), ""

        async def send_secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                headers["Cache-Control"] = "no-cache" if _is_static(request) else "no-store"
                if cookie:
                    headers.append("Set-Cookie", cookie)
            await send(message)

        try:
            self._check_place(request)
            cookie = "" if _is_static(request) else await self._admit(request)
            request.state.body = await _read_body(request)
        except Refusal as refusal:
            await self._refuse(request, refusal)(scope, receive, send_secured)
        except ClientDisconnect:
            pass
        else:
            await self._app(scope, receive, send_secured)

    def _check_place(self, request: Request) -> None:
        if len(request.scope["path"]) + len(request.scope["query_string"]) > MOST_URL_BYTES:
            raise Refusal(413, f"a URL may have {MOST_URL_BYTES:,} bytes at most")
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        name, _, port = (host, "", "") if host.endswith("]") or ":" not in host else host.rpartition(":")
        if not (name in self._hosts or _is_address(name)) or not _is_port(port):
            raise Refusal(403, f"this server does not answer to the name {quoted(host)}; see serve --allow-host")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise Refusal(403, "requests from other sites are refused")

    async def _admit(self, request: Request) -> str:
        """Note whose the request is. Returns the cookie to set, if a browser has come by a link with a token."""
        scheme, _, credentials = request.headers.get("authorization", "").partition(" ")
        linked = request.query_params.get("token", "").strip()
        given = (credentials.strip() if scheme.lower() == "bearer" else "") or linked
        secret = given or request.cookies.get(cookie_name(request), "")
        try:
            token = await run_in_threadpool(self._find_token, secret) if secret else None
        except StoreError:
            raise Refusal(503, "Redis does not answer, so the token cannot be checked") from None
        if token is None:
            raise Refusal(401, "this token is wrong or has been revoked" if given else "a token is needed")
        if request.method not in _READING:
            if not given and "origin" not in request.headers:
                raise Refusal(403, "a change made with the cookie needs an Origin header")
            if token.read_only and request.scope["path"] not in _HARMLESS_POSTS:
                raise Refusal(403, "this token is read-only")
        request.state.token = token
        if secret != linked or request.scope["path"].startswith("/api/"):
            return ""
        secure = "; Secure" * (request.scope["scheme"] == "https")
        return f"{cookie_name(request)}={secret}; Path=/; HttpOnly; SameSite=Lax{secure}"


def _is_static(request: Request) -> bool:
    """The style sheet and scripts hold no data, and the page that asks for a token needs them."""
    return request.method in _READING and request.scope["path"].startswith("/static/")


def _is_address(name: str) -> bool:
    try:
        return ip_address(name.removeprefix("[").removesuffix("]")).version == (6 if name[0] + name[-1] == "[]" else 4)
    except ValueError:
        return False


def _is_port(text: str) -> bool:
    return not text or (text.isascii() and text.isdigit() and len(text) <= 5 and int(text) < 1 << 16)


async def _read_body(request: Request) -> bytes:
    too_large = Refusal(413, f"a request may have {MOST_BODY_BYTES // MEGABYTE} MB at most")
    if int(request.headers.get("content-length", 0)) > MOST_BODY_BYTES:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MOST_BODY_BYTES:
            raise too_large
    return bytes(body)
