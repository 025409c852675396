"""Fuzz the readers of pages, archives and URLs: python -m benchmarks.fuzz_pages TARGET [-max_total_time=60]

TARGET is page, archive or url, and the options are libFuzzer's. Needs `pip install atheris`.
"""

import gc
import sys
import tempfile
from pathlib import Path
from types import FunctionType

import msgspec

from catalog.fingerprint import bands, believable_canonical, same_page
from catalog.page import Page
from catalog.urls import normalize, resolver, site_of
from categorizer.document import CONTEXT_CHARS
from crawler.archives import read_pages
from crawler.extraction import extract, limits

URL = "http://a.test/dir/page"
_FUZZED = ("crawler.extraction", "crawler.archives", "catalog.urls", "catalog.fingerprint", "warcio")
_TAGS = "p div nav footer main header form h1 h2 dt table td b font br svg script select title noscript frameset a"
FRAGMENTS = [
    *(f"<{slash}{tag}>".encode() for tag in _TAGS.split() for slash in ("", "/")),
    *b"<a href=x>|<a href='/y'>|<a href=|<area href=z>|<img alt=|<iframe src=f>|<base href=|<div class=|menu".split(
        b"|"
    ),
    *b"<link rel=canonical href=|<meta http-equiv=refresh content=0;|<meta charset=|<meta name=robots content=".split(
        b"|"
    ),
    *b"word| |\n|>|&#1;|&nbsp;|&shy;|&#x2003;|\0|utf-16|We use cookies on this site|404 Not Found|3 May 2020".split(
        b"|"
    ),
]
_ARCHIVE_FRAGMENTS = [
    b"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: http://a.test/\r\nContent-Length: 70\r\n\r\n",
    *b"WARC/1.0\r\n|WARC-Type: response\r\n|WARC-Target-URI: |Content-Length: |WARC-Date: |http://a.test/|\r\n".split(
        b"|"
    ),
    *b"HTTP/1.1 200 OK\r\n|HTTP/1.1 301 \r\nLocation: |Transfer-Encoding: chunked\r\n|Content-Encoding: gzip\r\n".split(
        b"|"
    ),
    *b'{"url":"http://a.test/",|"text":"|"html":"|"title":"|"fetched_at":|"}\n|\\ud800|\xff\xfe|\x1f\x8b\x08'.split(
        b"|"
    ),
]
_URL_FRAGMENTS = b"http://|https://|a.test|xn--|/|..|%2e|%7e|%|@|:|?|#|[::1]|\xc3\xa9|0x7f".split(b"|")


def check_page(page: Page) -> None:
    """What holds for every page, whatever bytes it came from."""
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(page), type=Page) == page
    assert len(page.title) <= limits.MAX_TITLE_CHARS and len(page.description) <= limits.MAX_DESCRIPTION_CHARS
    assert len(page.text) <= limits.MAX_TEXT_CHARS
    assert max(len(page.headings), len(page.emphasis)) <= limits.MAX_PHRASES_CHARS
    targets = [link.url for link in page.links]
    assert len(set(targets)) == len(targets) and page.url not in targets
    for url in filter(None, (*targets, page.canonical, page.redirect)):
        assert normalize(url) == url
    texts = [page.title, page.text, page.description, page.headings, page.emphasis]
    for context in (link.context for link in page.links):
        assert len(context.anchor) <= limits.MAX_ANCHOR_CHARS
        assert max(len(context.before), len(context.after)) <= CONTEXT_CHARS
        texts += msgspec.structs.astuple(context)
    assert not any(char < " " for char in set("".join(texts)) - {"\n"})
    assert bool(bands(page)) == bool(page.text) == same_page(page, page)
    other = Page(URL, page.title, page.text[1:])
    assert same_page(page, other) == same_page(other, page)
    believable_canonical(page, other)


def fuzz_page(data: bytes) -> None:
    content_type = ("text/html; charset=utf-8", "text/html", "text/plain", "")[len(data) % 4]
    check_page(extract(URL, _expand(data, FRAGMENTS), content_type))


def fuzz_archive(data: bytes) -> None:
    with tempfile.NamedTemporaryFile(suffix=(".warc", ".jsonl")[len(data) % 2]) as file:
        Path(file.name).write_bytes(_expand(data, _ARCHIVE_FRAGMENTS))
        for page, _ in read_pages([file.name], lambda place, reason: None):
            check_page(page)


def fuzz_url(data: bytes) -> None:
    link = _expand(data, _URL_FRAGMENTS).decode(errors="replace")
    url = normalize(link, URL)
    assert url == resolver(URL)(link)
    if url:
        assert normalize(url) == normalize(f" {url}") == url and site_of(url)  # the space avoids the short cut


def _expand(data: bytes, fragments: list[bytes]) -> bytes:
    """Most high bytes stand for whole fragments, so that mutation soon builds structure."""
    return b"".join(fragments[byte % len(fragments)] if 128 <= byte < 240 else bytes([byte]) for byte in data)


def main() -> None:
    import atheris

    targets = {"page": fuzz_page, "archive": fuzz_archive, "url": fuzz_url}
    if len(sys.argv) < 2 or sys.argv[1] not in targets:
        sys.exit(__doc__)
    for function in gc.get_objects():  # only ours: instrumenting every library that is loaded takes minutes
        if isinstance(function, FunctionType) and (function.__module__ or "").startswith(_FUZZED):
            atheris.instrument_func(function)
    atheris.Setup(
        [sys.argv[0], "-max_total_time=60", "-max_len=600", "-len_control=0", *sys.argv[2:]], targets[sys.argv[1]]
    )
    atheris.Fuzz()


if __name__ == "__main__":
    main()
