import pytest

from crawler.download.errors import FetchError
from crawler.download.rules import FetchRules
from crawler.download.single import fetch_page
from tests.support.web import WebServer, redirect

BARRED = "User-agent: taxocrawl\nDisallow: /private"


def reason(url, rules=None, trusted=True):
    with pytest.raises(FetchError) as raised:
        fetch_page(url, rules or FetchRules(), trusted=trusted)
    return raised.value.reason


def test_ten_redirects_are_followed_and_no_more(web):
    web.routes = {f"/{n}": redirect(str(n - 1)) for n in range(1, 12)} | {"/0": "end"}
    url, status, headers, body = fetch_page(f"{web.url}/10", FetchRules(), trusted=True)
    assert (url, status, headers["content-type"], body) == (f"{web.url}/0", 200, "text/html; charset=utf-8", b"end")
    assert web.paths().count("/robots.txt") == 1
    assert reason(f"{web.url}/11") == "redirects"


def test_trust_covers_only_the_first_host_and_port(web):
    assert reason(web.url, trusted=False) == "private-address"
    with WebServer() as other:
        web.routes["/"] = redirect(other.url)
        assert reason(web.url) == "private-address"
        web.routes["/robots.txt"] = redirect(other.url)
        assert reason(web.url) == "private-address"
        assert not other.log


def test_the_robots_txt_of_each_site_holds(web):
    web.routes = {
        "http://a.test/": redirect("http://b.test/private"),
        "http://b.test/robots.txt": redirect("/rules"),
        "http://b.test/rules": BARRED,
    }
    assert reason("http://a.test", FetchRules(proxy=web.url)) == "robots"
    assert "/private" not in web.paths()


def test_a_failing_robots_txt_allows_nothing(web):
    web.routes["/robots.txt"] = 503
    assert reason(web.url) == "robots"
    assert web.paths() == ["/robots.txt"]


@pytest.mark.parametrize("location", ["file:///x", "http://[oops"])
def test_redirects_lead_only_to_http(web, location):
    web.routes["/"] = redirect(location)
    assert reason(web.url) == reason(location) == "bad-url"
