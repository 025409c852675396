import json
from urllib.parse import unquote

import pytest
from ada_url import join_url
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.urls import host_of, normalize, origin_of, resolver, site_of

BASE = "http://a.test:81/dir/page?q"
PIECES = st.lists(st.sampled_from([*"/.?#%@:\\ '[]~aZ07é^|-_", "..", "%2e", "%7e", "%2f", "37", "xn--", ".test", "\t"]))
LINKS = st.builds(lambda a, b: a + "".join(b), st.sampled_from(["", "/", "http://", "https://a.test/"]), PIECES)


@pytest.mark.parametrize(
    ("written", "normal"),
    [
        ("HTTP://User:pw@A.Test:80/x/../y#top", "http://a.test/y"),
        (" https://bücher.test", "https://xn--bcher-kva.test/"),
        ("/%7eme/%c3%a9/é?a=%2f b", "http://a.test:81/~me/%C3%A9/%C3%A9?a=%2F%20b"),
        ("..\\up", "http://a.test:81/up"),
        ("//b.test/@me", "http://b.test/@me"),
        ("#part", BASE),
        ("/%%37E", "http://a.test:81/%%37E"),
        *[(bad, None) for bad in ("http://[oops", "http://a.test:port/", "javascript:x", "mailto:a@b", "\ud800")],
    ],
)
def test_normal_forms(written, normal):
    assert normalize(written, BASE) == normal


def test_spellings_that_may_be_different_pages_stay_different():
    paths = ["/a", "/a/", "/A", "/a/index.html", "/a?", "/a?x&y", "/a?y&x", "/a%2Fb", "/a/b", "/a//b", "/a?utm_id=1"]
    urls = [f"{origin}{path}" for origin in ("http://a.test", "https://a.test", "http://www.a.test") for path in paths]
    assert [normalize(url) for url in urls] == urls


@settings(max_examples=600)
@given(LINKS)
def test_is_idempotent_and_its_short_cuts_agree_with_the_parser(link):
    normal = normalize(link, BASE)
    assert resolver(BASE)(link) == normal
    if normal:
        assert normalize(normal) == join_url(BASE, normal) == normal


def test_web_platform_cases(shared_data):
    cases = [case for case in json.loads((shared_data / "formats/urltestdata.json").read_text()) if "input" in case]
    http_cases = 0
    for case in (case for case in cases if isinstance(case, dict)):
        found = normalize(case["input"], case["base"])
        if case.get("protocol") not in ("http:", "https:"):
            assert found is None, case
        elif not any("\ud800" <= char <= "\udfff" for char in case["input"]):
            http_cases += 1
            wanted = f"{case['protocol']}//{case['host']}{case['pathname']}{case['search']}"
            assert unquote(found).rstrip("?") == unquote(wanted).rstrip("?"), case
    assert http_cases > 200


@pytest.mark.parametrize(
    ("url", "origin", "host", "site"),
    [
        ("https://a.b.example.co.uk/x", "https://a.b.example.co.uk", "a.b.example.co.uk", "example.co.uk"),
        ("http://w.me.github.io:81/", "http://w.me.github.io:81", "w.me.github.io", "me.github.io"),
        ("http://www.a.test/", "http://www.a.test", "www.a.test", "www.a.test"),
        ("http://127.0.0.1:8/a:b", "http://127.0.0.1:8", "127.0.0.1", "127.0.0.1"),
        ("http://[::1]:8/", "http://[::1]:8", "[::1]", "[::1]"),
        ("http://[::1]/", "http://[::1]", "[::1]", "[::1]"),
        ("http://a/", "http://a", "a", "a"),
    ],
)
def test_parts(url, origin, host, site):
    assert (origin_of(url), host_of(url), site_of(url)) == (origin, host, site)
