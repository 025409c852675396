"""Pages from the response records of a WARC file."""

import io
from collections.abc import Iterator
from functools import partial

from warcio.archiveiterator import WARCIterator
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecord

from catalog.page import Page
from catalog.urls import normalize
from crawler.archives.entries import MAX_ENTRY_BYTES, TOO_LARGE, Entry, Reject, timestamp
from crawler.download.decoding import decode
from crawler.download.errors import FetchError
from crawler.extraction import extract
from crawler.extraction.limits import MAX_URL_CHARS

_MAX_HEADER_BYTES = 2**20
_REDIRECTS = {"301", "302", "303", "307", "308"}


class _Rationed:
    """A stream that gives only so much, since warcio reads a header however long it is."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self._stream = stream
        self.left = _MAX_HEADER_BYTES

    def read(self, size: int) -> bytes:
        if self.left < 0:
            raise ArchiveLoadFailed("a header is too long")
        try:
            data = self._stream.read1(size)
        except EOFError as error:  # warcio would take it for the proper end of the file
            raise OSError(error) from None
        self.left -= len(data)
        return data


def read_warc(stream: io.BufferedReader, name: str, reject: Reject) -> Iterator[Entry]:
    rationed, number = _Rationed(stream), 0
    records = WARCIterator(rationed)
    records.INC_RECORD = ""  # its warning would put bytes of the file on the terminal
    while True:
        number += 1
        place, overruns = f"{name}, record {number}", records.err_count
        try:
            if (record := next(records, None)) is None:
                return
            if record.length is None:
                raise ArchiveLoadFailed("no Content-Length")
            rationed.left = record.length + _MAX_HEADER_BYTES
            content = record.raw_stream.read(MAX_ENTRY_BYTES + 1) if record.http_headers else b""
            records.read_to_end()
            rationed.left = _MAX_HEADER_BYTES
        except (ArchiveLoadFailed, AttributeError):  # the second is how warcio meets a response with no target URI
            reject(place, "not a WARC record; the rest of the file is skipped")
            return
        try:
            if record.raw_stream.limit or records.err_count > overruns:
                raise ValueError("its length is not what its header says")
            entry = _entry(record, content) if record.rec_type == "response" and record.http_headers else None
        except (ValueError, FetchError) as error:
            reject(place, str(error))
            continue
        if entry:
            yield entry._replace(at=timestamp(record.rec_headers.get_header("WARC-Date")))


def _entry(record: ArcWarcRecord, content: bytes) -> Entry:
    url, http = normalize(record.rec_headers.get_header("WARC-Target-URI")), record.http_headers
    if url is None or len(url) > MAX_URL_CHARS:
        raise ValueError("its target is not a usable URL")
    status = http.get_statuscode()
    if not (len(status) == 3 and status.isascii() and status.isdigit()):
        raise ValueError("it has no HTTP status")
    if status in _REDIRECTS:
        target = normalize(http.get_header("Location") or url, url)
        if target and target != url and len(target) <= MAX_URL_CHARS:
            return Entry(url, Page(url, redirect=target))
    if status != "200":
        return Entry(url, Page(url, unfit=f"http-{status}"))
    if len(content) > MAX_ENTRY_BYTES:
        raise ValueError(TOO_LARGE)
    if "chunked" in http.get_header("Transfer-Encoding", "").lower():
        content = ChunkedDataReader(io.BytesIO(content)).read()
    cut_short = bool(record.rec_headers.get_header("WARC-Truncated"))
    body = decode(content, http.get_header("Content-Encoding", "").encode(), MAX_ENTRY_BYTES, partial=cut_short)
    if len(body) > MAX_ENTRY_BYTES:
        raise ValueError(TOO_LARGE)
    robots = "\n".join(value for name, value in http.headers if name.lower() == "x-robots-tag")
    return Entry(url, partial(extract, url, body, http.get_header("Content-Type", ""), robots), len(body))
