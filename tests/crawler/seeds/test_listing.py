import gzip

import pytest

from crawler.seeds import read_listing
from crawler.seeds.listing import MAX_LISTING_URLS

URL = "http://a.test/feed"
PAGE = "http://a.test/p?a=1&copy=2"


@pytest.mark.parametrize(
    "body",
    [
        f"\n<?xml version='1.0'?><urlset><url><loc>{PAGE}</loc>"
        "<i:image><i:loc>http://a.test/i</i:loc></i:image></url></urlset>",
        "<urlset><url><loc>file:///x</loc><b></url></url><url><loc>/p?a=1&amp;copy=2</loc></url></urlset>",
        f"<rss><channel><link>http://a.test/</link><image><url>http://a.test/i</url></image>"
        f"<item><title>&nbsp;&#xD800;&#0;</title><link><![CDATA[{PAGE}]]></link></item></channel></rss>",
        f"<rss><channel><item><guid>{PAGE}</guid></item><item><guid isPermaLink='false'>7</guid></item>"
        "</channel></rss>",
        "<feed xml:base='/p'><entry><link rel='edit' href='/e'/><link href='?a=1&amp;copy=2'/></entry></feed>",
        f"{PAGE}\nnot a URL\n{PAGE}\n",
    ],
)
def test_pages_of_sitemaps_and_feeds(body):
    assert read_listing(body.encode(), URL) == read_listing(gzip.compress(body.encode()), URL) == ([PAGE], [])


def test_an_index_names_further_sitemaps():
    body = b"<sitemapindex><sitemap><loc>http://a.test/1.xml</loc></sitemap></sitemapindex>"
    assert read_listing(body, URL) == ([], ["http://a.test/1.xml"])


@pytest.mark.parametrize("body", [b"", b"\x1f\x8bbroken", b"<html>\nhttp://a.test/\n</html>", bytes(range(256))])
def test_other_bodies_list_nothing(body):
    assert read_listing(body, URL) == ([], [])


def test_entities_are_not_expanded(tmp_path):
    (tmp_path / "other").write_text("secret")
    body = f"""<!DOCTYPE urlset [<!ENTITY a "secret"><!ENTITY b SYSTEM "{(tmp_path / "other").as_uri()}">]>
    <urlset><url><loc>http://a.test/&a;&b;</loc></url></urlset>"""
    assert read_listing(body.encode(), URL) == (["http://a.test/&a;&b;"], [])


def test_the_number_of_urls_is_bounded():
    body = "".join(f"http://a.test/{n}\n" for n in range(MAX_LISTING_URLS + 5))
    assert len(read_listing(body.encode(), URL)[0]) == MAX_LISTING_URLS
