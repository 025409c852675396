"""Sitemaps and feeds that were fetched during a crawl."""

import zlib
from itertools import islice

from w3lib.encoding import html_to_unicode

from crawler.seeds.addresses import seed_url
from crawler.seeds.feeds import feed_mentions, is_feed
from crawler.seeds.files import GZIP_MAGIC, SNIFFED
from crawler.seeds.model import Mention
from taxonomy.text import MEGABYTE

# The sitemap protocol's own limits.
MAX_LISTING_BYTES = 50 * MEGABYTE
MAX_LISTING_URLS = 50_000
_MAX_TAGS = 1_000_000  # 20 for each of those URLs; each takes time and memory, whether or not it holds a URL


def read_listing(body: bytes, url: str) -> tuple[list[str], list[str]]:
    """The pages, and the further sitemaps, in a sitemap or feed from `url`. No body makes this raise.

    The URLs are normalized and may be on any host. Whatever lies beyond the limits is ignored.
    """
    if body.startswith(GZIP_MAGIC):
        try:
            body = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(body, MAX_LISTING_BYTES)
        except zlib.error:
            return [], []
    text = html_to_unicode(None, body[:MAX_LISTING_BYTES])[1]
    if is_feed(text[:SNIFFED]):
        while text.count("<") + text.count("&") > _MAX_TAGS:
            text = text[: len(text) * 3 // 4]
        mentions = feed_mentions([text], url)
    else:
        lines = [] if text.lstrip().startswith("<") else text.split("\n", 2 * MAX_LISTING_URLS)[: 2 * MAX_LISTING_URLS]
        mentions = (Mention(0, line) for line in map(str.strip, lines) if line.startswith("http") and " " not in line)
    pages: dict[str, None] = {}
    sitemaps: dict[str, None] = {}
    for mention in islice(mentions, MAX_LISTING_URLS):
        if found := seed_url(mention.address):
            (sitemaps if mention.is_listing else pages)[found] = None
    return list(pages), list(sitemaps)
