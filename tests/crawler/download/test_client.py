import asyncio
import gzip
import socket
import threading
import time
from ipaddress import ip_address

import pytest
import uvloop

from crawler.download.client import Client, Download
from crawler.download.errors import FetchError
from crawler.download.pool import Pool
from crawler.download.resolver import Resolver
from crawler.download.rules import FetchRules
from tests.support.web import Answer, WebServer

LOOPBACK = ip_address("127.0.0.1")


class Session:
    """A client on a loop of its own, for which every name is at 127.0.0.1."""

    def __init__(self, runner):
        self.run = runner.run
        self.looked_up = []
        self.lookup = lambda host: [LOOPBACK]
        self.client = Client(Resolver(self._lookup), Pool(capacity=3, idle_seconds=0.5))

    def _lookup(self, host):
        self.looked_up.append(host)
        return self.lookup(host)

    def send(self, url, *, trusted=True, truncate=False, headers=None, **rules):
        return self.client.send(Download(url, FetchRules(**rules), trusted, truncate=truncate, headers=headers or {}))

    def get(self, url, **options):
        return self.run(self.send(url, **options))

    def failure(self, url, **options):
        with pytest.raises(FetchError) as raised:
            self.get(url, **options)
        return raised.value.reason, raised.value.transient

    def wait_until(self, condition):
        async def poll():
            while not condition():
                await asyncio.sleep(0.01)

        self.run(asyncio.wait_for(poll(), 10))


@pytest.fixture
def session():
    with asyncio.Runner(loop_factory=uvloop.new_event_loop) as runner:
        session = Session(runner)
        yield session
        session.client.close()


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


def drip():
    while True:
        yield b"more"
        time.sleep(0.01)


def test_the_url_is_sent_verbatim_and_nothing_is_followed_or_remembered(session, web):
    path = "//a/../%7e%2f|[x]?b=%zz&a='"
    web.routes[path] = Answer(status=302, headers={"Location": "/", "Set-Cookie": "a=b"})
    assert session.get(web.url + path + "#part", user_agent="taxocrawl/1 (+contact)").status == 302
    session.get(web.url)
    assert web.paths() == [path, "/"]
    assert web.log[0].headers["User-Agent"] == "taxocrawl/1 (+contact)"
    assert "Cookie" not in web.log[1].headers


def test_crawled_text_cannot_add_a_header(session, web):
    session.get(f"{web.url}/é b\r\nX-Added: 1", headers={b"If-None-Match": [b'"a"\r\nX-Added: 1']})
    assert web.paths() == ["/%C3%A9%20b%0D%0AX-Added:%201"]
    assert "X-Added" not in web.log[0].headers


@pytest.mark.parametrize("url", ["file:///x", "data:,x", "ftp://a.test/", "http://[oops/", "http://a.test:port/"])
def test_only_valid_http_urls(session, url):
    assert session.failure(url) == ("bad-url", False)


def test_the_size_limit_holds_for_the_expanded_body(session, web):
    web.routes["/"] = Answer(gzip.compress(b"a" * 5000), headers={"Content-Encoding": "gzip"})
    reply = session.get(web.url, max_bytes=5000)
    assert reply.body == b"a" * 5000
    assert b"Content-Encoding" not in reply.headers
    assert session.failure(web.url, max_bytes=4999) == ("too-large", False)
    assert session.get(web.url, max_bytes=100, truncate=True).body == b"a" * 100


def test_a_mislabelled_encoding_spoils_a_page_but_not_a_redirect(session, web):
    web.routes["/"] = [Answer("plain text", status, {"Content-Encoding": "gzip"}) for status in (200, 301)]
    assert session.failure(web.url) == ("bad-response", True)
    assert session.get(web.url).status == 301


def test_truncating_ends_an_endless_body(session, web):
    web.routes["/"] = Answer(drip())
    assert session.get(web.url, max_bytes=6, truncate=True).body == b"moremo"


def test_a_closed_connection_ends_a_body_only_if_no_length_was_stated(session, web):
    web.routes["/"] = Answer(b"HTTP/1.0 200 OK\r\n\r\nall", raw=True, close=True)
    web.routes["/cut"] = Answer("half", headers={"Content-Length": "8"}, close=True)
    assert session.get(web.url).body == b"all"
    assert session.failure(f"{web.url}/cut") == ("truncated", True)


def test_the_deadline_tells_endless_from_silent_and_stalled(session, web):
    web.routes = {
        "/drip": Answer(drip()),
        "/mute": Answer(delay=60),
        "/stall": Answer("a", 200, {"Content-Length": "9"}),
    }
    assert session.failure(f"{web.url}/drip", timeout=1) == ("endless", False)
    assert session.failure(f"{web.url}/mute", timeout=0.2) == ("timeout", True)
    assert session.failure(f"{web.url}/stall", timeout=0.4) == ("timeout", True)


def test_a_host_is_not_blamed_while_our_own_loop_is_blocked(session, web):
    async def blocked():
        asyncio.get_running_loop().call_soon(time.sleep, 1.5)
        return await session.send(web.url, timeout=1)

    web.routes["/"] = Answer("late", delay=0.2)
    assert session.run(blocked()).body == b"late"


def test_cancelling_hangs_up(session, web):
    async def start():
        return asyncio.create_task(session.send(web.url))

    web.routes["/"] = Answer(drip())
    task = session.run(start())
    session.wait_until(lambda: web.log)
    task.cancel()
    session.wait_until(lambda: not web.open_sockets)
    assert task.cancelled()


def test_connections_are_reused_bounded_and_expire(session, web):
    for host in "aabcdea":
        session.get(f"http://{host}.test:{web.port}/")
    ports = [hit.client_port for hit in web.log]
    assert ports[0] == ports[1] != ports[-1]
    assert session.looked_up == [f"{host}.test" for host in "abcde"]
    session.wait_until(lambda: not web.open_sockets)


def test_a_stale_connection_is_retried_once(session, web):
    hang_up = Answer(raw=True, close=True)
    web.routes["/"] = ["first", hang_up, "second", hang_up]
    assert [session.get(web.url).body for _ in range(2)] == [b"first", b"second"]
    assert session.failure(web.url) == ("connection", True)
    assert len(web.log) == 5


@pytest.mark.parametrize("secure", [False, True])
def test_a_server_that_hangs_up_after_every_answer_loses_us_nothing(session, tls, monkeypatch, secure):
    async def fetch_in_turn():
        return [(await session.send(url)).body for _ in range(15)]

    async def fetch_at_once():
        return await asyncio.gather(*(fetch_in_turn() for _ in range(8)))

    monkeypatch.setenv("SSL_CERT_FILE", str(tls.certificate))
    with WebServer({"/": Answer("bye", close=True)}, tls=tls.context if secure else None) as server:
        url = server.url.replace("127.0.0.1", "a.test")
        assert session.run(fetch_at_once()) == [[b"bye"] * 15] * 8


def test_a_refused_connection(session, closed_port):
    assert session.failure(f"http://127.0.0.1:{closed_port}/") == ("connection", True)


@pytest.mark.parametrize("host", ["127.0.0.1", "0x7f.1", "[::ffff:127.0.0.1]", "localhost", "inside.test"])
def test_a_private_address_is_never_connected_to(session, web, host):
    assert session.failure(f"http://{host}:{web.port}/", trusted=False) == ("private-address", False)
    assert not web.log


def test_an_allowed_network_or_trust_lifts_the_rule_for_that_request_alone(session, web):
    url = f"http://inside.test:{web.port}/"
    assert session.get(url).status == 200
    assert session.get(url, trusted=False, allowed_networks=["127.0.0.0/8"]).status == 200
    assert session.failure(url, trusted=False) == ("private-address", False)


def test_only_the_permitted_answers_of_a_name_are_tried(session):
    try:
        server = WebServer({"/": "six"}, host="::1")
    except OSError:
        pytest.skip("no IPv6 loopback")
    session.lookup = lambda host: [ip_address("::1")]
    with server:
        assert session.get(server.url).body == b"six"
        assert session.get(f"http://six.test:{server.port}/").body == b"six"
        session.lookup = lambda host: [ip_address("::1"), LOOPBACK]
        with socket.socket() as reserved:
            reserved.bind(("127.0.0.1", server.port))
            url = f"http://both.test:{server.port}/"
            assert session.failure(url, trusted=False, allowed_networks=["127.0.0.1"]) == ("connection", True)
        assert len(server.log) == 2


def test_slow_names_hold_up_no_other(session, web):
    released = threading.Event()

    def lookup(host):
        if host.startswith("slow"):
            released.wait()
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return [LOOPBACK]

    async def fetch_all():
        slow = [asyncio.create_task(session.send(f"http://slow{n % 50}.test:{web.port}/")) for n in range(100)]
        await asyncio.sleep(0)
        try:
            reply = await session.send(f"http://quick.test:{web.port}/", timeout=5)
        finally:
            released.set()
        return reply, await asyncio.gather(*slow, return_exceptions=True)

    session.lookup = lookup
    reply, failures = session.run(fetch_all())
    assert reply.status == 200
    assert {failure.reason for failure in failures} == {"dns"}
    assert len(session.looked_up) == 51


def test_behind_a_proxy_no_name_is_looked_up_and_literals_are_still_checked(session, web):
    proxy = f"http://user:p%40ss@127.0.0.1:{web.port}"
    assert session.get("http://a.test:8080/", trusted=False, proxy=proxy).body == b"home"
    assert web.log[0].url == "http://a.test:8080/"
    assert web.log[0].headers["Proxy-Authorization"] == "Basic dXNlcjpwQHNz"
    for host in ("127.0.0.1", "2130706433", "localhost"):
        assert session.failure(f"http://{host}:{web.port}/", trusted=False, proxy=proxy) == ("private-address", False)
    assert (len(web.log), session.looked_up) == (1, [])


def test_a_failing_proxy_is_named_without_its_credentials(session, web, closed_port):
    web.routes["/"] = 407
    cases = [("http", web.port, "proxy"), ("https", web.port, "tunnel"), ("http", closed_port, "proxy")]
    for scheme, port, reason in cases:
        with pytest.raises(FetchError, match=f"^{reason}") as raised:
            session.get(f"{scheme}://a.test/", proxy=f"http://user:secret@127.0.0.1:{port}")
        assert "secret" not in repr(raised.value)


def test_https_is_verified(session, tls, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tls.certificate))
    with WebServer({"/": "safe"}, tls=tls.context) as server:
        assert [session.get(f"https://a.test:{server.port}/").body for _ in range(2)] == [b"safe"] * 2
        assert session.failure(f"https://b.test:{server.port}/") == ("tls", True)
        assert len({hit.client_port for hit in server.log}) == 1


def test_an_unknown_authority_or_no_tls_at_all(session, tls, web):
    with WebServer({"/": "safe"}, tls=tls.context) as server:
        assert session.failure(f"https://a.test:{server.port}/") == ("tls", True)
    assert session.failure(f"https://a.test:{web.port}/")[0] == "tls"


def test_https_is_tunnelled_and_the_site_sees_no_proxy_credentials(session, tls, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tls.certificate))
    with WebServer({"/": "safe"}, tls=tls.context, proxy=True) as server:
        proxy = f"user:secret@127.0.0.1:{server.port}"
        assert session.get("https://a.test/", trusted=False, proxy=proxy).body == b"safe"
        seen = [(hit.method, hit.path, "Proxy-Authorization" in hit.headers) for hit in server.log]
        assert seen == [("CONNECT", "a.test:443", True), ("GET", "/", False)]
        assert session.failure("https://b.test/", proxy=proxy) == ("tls", True)


def test_proxy_credentials_given_as_a_header_go_to_the_proxy_alone(session, tls, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tls.certificate))
    with WebServer({"/": "safe"}, tls=tls.context, proxy=True) as server:
        session.get("https://a.test/", proxy=server.url, headers={b"proxy-authorization": [b"Basic eA=="]})
        assert [hit.headers["Proxy-Authorization"] for hit in server.log] == ["Basic eA==", None]
