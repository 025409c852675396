import ast
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.robots import MAX_ROBOTS_BYTES, Robots


def allows(text, path):
    return Robots.parse(text.encode() if isinstance(text, str) else text).allows(f"http://a.test{path}")


@pytest.mark.parametrize(
    ("agent", "is_us"),
    [("taxocrawl", True), ("TaxoCrawl/1.0", True), ("*", True), ("taxo", False), ("taxocrawler", False), ("", False)],
)
def test_a_group_is_ours_by_its_whole_product_token(agent, is_us):
    assert allows(f"User-agent: {agent}\nDisallow: /", "/x") is not is_us


def test_our_groups_are_merged_and_hide_the_general_one():
    text = "User-agent: taxocrawl\nDisallow: /a\nUser-agent: *\nDisallow: /\nUser-agent: taxocrawl\nDisallow: /b"
    assert [allows(text, path) for path in ("/a", "/b", "/c")] == [False, False, True]
    assert allows("User-agent: *\nDisallow: /\nUser-agent: taxocrawl\nDisallow:", "/a")


def test_other_records_do_not_end_a_list_of_agents_but_a_delay_is_for_those_above_it():
    robots = Robots.parse(b"User-agent: taxocrawl\nCrawl-delay: 2\nUser-agent: other\nCrawl-delay: 90\nDisallow: /a")
    assert not robots.allows("http://a.test/a")
    assert robots.delay == 2


@pytest.mark.parametrize(
    ("path", "allowed"),
    [("/shop/x", False), ("/shop/open", True), ("/a.pdf", False), ("/a.pdf?x", True), ("/caf%C3%A9", False)],
)
def test_the_longest_match_wins(path, allowed):
    text = "User-agent: *\nDisallow: /shop\nAllow: /shop/open # comment\nDisallow: /*.pdf$\nDisallow: /café"
    assert allows(text, path) is allowed


def test_bytes_that_are_not_utf8_spoil_nothing_else():
    text = b"User-agent: *\r# \xff\x85Disallow: /\rDisallow: /caf\xe9\r"
    assert not allows(text, "/caf%E9")
    assert allows(text, "/cafe")


@pytest.mark.parametrize(
    ("value", "delay"),
    [("2.5", 2.5), ("600", 600), ("0", 0), ("soon", None), ("-1", None), ("nan", None), ("inf", None), ("", None)],
)
def test_crawl_delay(value, delay):
    assert Robots.parse(f"User-agent: *\nCrawl-delay: {value}".encode()).delay == delay


def test_sitemaps_belong_to_no_group():
    text = b"Sitemap: http://a.test/1\nUser-agent: other\nsitemap: http://a.test/2\nSitemap: http://a.test/1\nSitemap:"
    assert Robots.parse(text).sitemaps == ["http://a.test/1", "http://a.test/2"]


def test_a_huge_file_is_read_to_the_last_whole_line_within_the_limit():
    start, cut = b"User-agent: *\nDisallow: /private\n", b"\nAllow: /private"
    text = start.ljust(MAX_ROBOTS_BYTES - len(cut), b"#") + cut + b"/lobby\nDisallow: /late\n"
    assert not allows(text, "/private/x")
    assert allows(text, "/late")


def test_wildcards_do_not_backtrack():
    assert allows("User-agent: *\nDisallow: /" + "*a" * 500 + "b", "/" + "a" * 2000)


def test_wildcard_rules_past_the_budget_err_towards_staying_out():
    text = "User-agent: *\n" + "".join(f"Disallow: /{n}/*.pdf\n" for n in range(10_000))
    assert allows(text, "/1/a.html")
    assert not allows(text, "/9999/a.pdf")
    assert not allows(text, "/9999/a.html")
    assert allows(text, "/other")


@given(st.lists(st.sampled_from([b"\nUser-agent: *", b"\nDisallow:", b"\nAllow: /", b"*", b"$", b"%"]) | st.binary()))
def test_any_file_parses_and_allows_itself(parts):
    assert allows(b"".join(parts), "/robots.txt")


def conformance_cases(folder):
    for file in sorted(folder.glob("*.textproto")):
        fields = re.findall(r'(\w+):\s*((?:"(?:[^"\\]|\\.)*"\s*)+|[A-Z]+)', file.read_bytes().decode("latin-1"))
        case = {}
        for name, value in fields:
            case[name] = ast.literal_eval(f"({value})").encode("latin-1") if value[0] == '"' else value
            if name == "expected_outcome":
                yield file.stem, case["robotstxt"], case["useragent"].decode(), case["testurl"].decode(), value


def test_googles_conformance_cases(shared_data):
    cases = list(conformance_cases(shared_data / "formats" / "robots"))
    differing = {
        (file, agent, url)
        for file, body, agent, url, outcome in cases
        if Robots.parse(body, agent).allows(url) != (outcome == "ALLOWED")
    }
    assert len(cases) == 146
    # Google compares these two byte for byte, where section 2.2.2 of the RFC has the escapes normalized first.
    assert differing == {("non-ascii-paths", "FooBot", f"http://foo.bar/foo/bar/{name}") for name in ("ツ", "baz")}
