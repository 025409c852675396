"""Pages as JSON Lines: an object a line, with `url` and `text` or `html`."""

import io
from collections.abc import Iterator
from functools import partial

import msgspec
from w3lib.encoding import read_bom

from catalog.page import Page
from catalog.urls import normalize
from crawler.archives.entries import MAX_ENTRY_BYTES, TOO_LARGE, Entry, Reject, timestamp
from crawler.extraction import page_from_html, page_from_text
from crawler.extraction.limits import MAX_URL_CHARS
from taxonomy.text import quoted


class _Line(msgspec.Struct):
    url: str
    text: str | None = None
    html: str | None = None
    title: str | None = None
    fetched_at: object = None


_decode = msgspec.json.Decoder(_Line).decode


def read_json_lines(stream: io.BufferedReader, name: str, reject: Reject) -> Iterator[Entry]:
    text = io.TextIOWrapper(stream, read_bom(stream.peek(4))[0] or "utf-8", errors="surrogateescape")
    for number, line in enumerate(iter(lambda: text.readline(MAX_ENTRY_BYTES + 1), ""), 1):
        if len(line) > MAX_ENTRY_BYTES:
            while line and not line.endswith("\n"):
                line = text.readline(MAX_ENTRY_BYTES)
            reject(f"{name}:{number}", TOO_LARGE)
        elif line := line.removeprefix("\ufeff").strip():
            try:
                fields = _decode(line)
                url = _url(fields)
            except UnicodeError:
                reject(f"{name}:{number}", "not valid UTF-8")
            except (ValueError, RecursionError) as error:
                hint = "; write one object a line, not an array" if line.startswith("[") else ""
                reject(f"{name}:{number}", f"{error}{hint}")
            else:
                yield Entry(url, partial(_page, url, fields), len(line), timestamp(fields.fetched_at))


def _url(line: _Line) -> str:
    url = normalize(line.url)
    if url is None:
        raise ValueError(f"{quoted(line.url)} is not an http or https URL")
    if len(url) > MAX_URL_CHARS:
        raise ValueError(f"the URL is longer than {MAX_URL_CHARS} characters")
    if line.text is None and line.html is None and not line.title:
        raise ValueError("it has neither `text` nor `html`")
    return url


def _page(url: str, line: _Line) -> Page:
    if not line.html:
        return page_from_text(url, line.text or "", line.title or "")
    page = page_from_html(url, line.html)
    page.title = page.title or page_from_text(url, "", line.title or "").title
    return page
