"""Tell a seed file's format from its content, and read it accordingly."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from typing import IO

from crawler.seeds.bookmarks import bookmark_mentions
from crawler.seeds.feeds import feed_mentions, is_feed
from crawler.seeds.lists import text_mentions
from crawler.seeds.model import Mention
from taxonomy.text import MEGABYTE, decode

MAX_FILE_BYTES = 256 * MEGABYTE  # after unpacking
MAX_DUMP_BYTES = 4096 * MEGABYTE  # Open Directory dumps are streamed, so they may be larger
GZIP_MAGIC = b"\x1f\x8b"
SNIFFED = 16_384
_BOOKMARKS = re.compile(r"<!DOCTYPE\s+NETSCAPE-Bookmark|\sADD_DATE=|<DT>\s*<H3", re.IGNORECASE)


class _TooLarge(Exception):
    def __init__(self, limit: int) -> None:
        super().__init__(f"larger than the limit of {limit // MEGABYTE} MB")


def file_mentions(file: IO[bytes], suffix: str = "") -> Iterator[Mention]:
    """Whatever is wrong with the file comes as a mention with a fault. `suffix` settles what the content does not."""
    try:
        start = file.read(SNIFFED)
        if start.startswith(GZIP_MAGIC):
            file = gzip.open(_Rejoined(start, file))  # type: ignore[assignment]  # noqa: SIM115
            start = file.read(SNIFFED)
        if re.search(rb"<Topic\s+r:id=", start):
            yield from feed_mentions(_dump_texts(start, file))
        else:
            yield from _mentions(b"".join(_blocks(start, file, MAX_FILE_BYTES)), suffix)
    except (OSError, EOFError, zlib.error, _TooLarge) as error:
        yield Mention(1, "", fault=f"cannot read the file: {error}")


def _mentions(data: bytes, suffix: str) -> Iterator[Mention]:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return iter([Mention(1, "", fault="a workbook or an archive; save it as CSV, or unpack it")])
    if data.startswith((b"%PDF-", b"\x89PNG", b"\xff\xd8\xff")) or bytes(8) in data[:SNIFFED]:
        return iter([Mention(1, "", fault="not a text file")])
    text = decode(data)
    start = text[:SNIFFED].lstrip()
    if start.startswith("<") and _BOOKMARKS.search(start):
        return bookmark_mentions(text)
    if is_feed(start):
        return feed_mentions([text])
    if re.match(r'\{\s*"|\[\s*["{]', start):
        return iter([Mention(1, "", fault="JSON is not read as seeds; export bookmarks as HTML, or `ingest` pages")])
    if re.match(r"<(?!https?:)", start) and suffix not in (".md", ".markdown"):
        return _saved_page(text)
    return text_mentions(text, suffix)


def _saved_page(text: str) -> Iterator[Mention]:
    from crawler.seeds.directory import read_directory_page

    url = "http://saved.invalid/"
    page = read_directory_page(url, text.encode(errors="replace"), "text/html; charset=utf-8", url)
    for entry in page.entries:
        if not entry.url.startswith(url):
            yield Mention(1, entry.url, entry.section, entry.title, entry.description)


def _blocks(start: bytes, file: IO[bytes], limit: int) -> Iterator[bytes]:
    """Blocks that end where lines do."""
    size, block = 0, start
    while block:
        block += file.readline(MEGABYTE)
        if (size := size + len(block)) > limit:
            raise _TooLarge(limit)
        yield block
        block = file.read(MEGABYTE)


def _dump_texts(start: bytes, file: IO[bytes]) -> Iterator[str]:
    # The dumps are UTF-8 with some broken sequences.
    return (block.decode("utf-8-sig", "replace") for block in _blocks(start, file, MAX_DUMP_BYTES))


class _Rejoined(io.RawIOBase):
    """A stream whose start was already read. Standard input cannot be wound back."""

    def __init__(self, start: bytes, rest: IO[bytes]) -> None:
        self._start, self._rest = io.BytesIO(start), rest

    def read(self, size: int = -1) -> bytes:
        return self._start.read(size) or self._rest.read(size)
