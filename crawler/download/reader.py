"""Read one HTTP/1 response from the bytes of a connection."""

import re
from io import BytesIO

import httptools

from crawler.download.errors import FetchError

HeaderLists = dict[bytes, list[bytes]]  # by name in Title-Case

MAX_HEAD_BYTES = 256 * 1024  # Chromium's limit; interim responses count towards it
_MAX_HEADERS = 1000
_HEAD_END = re.compile(rb"\n\r?\n")
_STATUS_LINE = re.compile(rb"\s*HTTP/(\d(?:\.\d)?)[ \t]+([1-9]\d\d)(?!\d)", re.IGNORECASE)
_CHUNKED_HEAD = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"


class ResponseReader:
    """Give it bytes until it is `done`. It raises FetchError for what cannot be a whole response.

    The head is read here, since llhttp refuses much that browsers accept, such as a repeated Content-Length
    or a line that is no header. Chunks are left to llhttp.
    """

    def __init__(self, limit: int, *, truncate: bool = False, head_only: bool = False) -> None:
        self.status = 0
        self.headers: HeaderLists = {}
        self.received = 0  # bytes on the wire
        self.size = 0  # bytes of body
        self.done = False
        self.cut = False  # the body went over the limit
        self.reusable = False
        self._limit = limit
        self._truncate = truncate
        self._head_only = head_only
        self._head = bytearray()
        self._body = BytesIO()  # gives up its bytes without a copy
        self._length: int | None = None
        self._chunks: httptools.HttpResponseParser | None = None

    @property
    def body(self) -> bytes:
        return self._body.getvalue()

    def feed(self, data: bytes) -> None:
        self.received += len(data)
        if not self.status:
            data = self._read_head(data)
            if not self.status:
                return
        if self._chunks:
            self._read_chunks(self._chunks, data)
        elif self._length is None:
            self.on_body(data)
        else:
            missing = self._length - self.size
            self.done = len(data) >= missing
            if len(data) > missing:
                self.reusable = False
            self.on_body(data[:missing])
        if self.size > self._limit:
            if not self._truncate:
                raise FetchError("too-large", f"the body is over {self._limit:,} bytes")
            self.done, self.cut, self.reusable = True, True, False

    def feed_end(self) -> None:
        """The server closed the connection in good order."""
        if not self.received:
            raise FetchError("connection", "closed without an answer")
        if not self.status:
            raise FetchError("bad-response", "closed before the end of an HTTP header")
        if self._chunks or self._length is not None:
            raise FetchError("truncated", f"closed after {self.size:,} bytes of an unfinished body")
        self.done = True

    def on_message_begin(self) -> None:
        if self.done:  # a second response, which nobody asked for
            self.reusable = False

    def on_body(self, data: bytes) -> None:
        if not (self._chunks and self.done):
            self.size += len(data)
            self._body.write(data)

    def on_message_complete(self) -> None:
        self.done = True

    def release(self) -> None:
        """Break the cycle with the parser, so that the body is freed without waiting for the garbage collector."""
        self._chunks = None

    def _read_head(self, data: bytes) -> bytes:
        """Skip interim responses, take the final head if it is all here, and return what follows it."""
        buffer = self._head
        searched = max(len(buffer) - 2, 0)
        buffer += data
        while not self.status:
            end = _HEAD_END.search(buffer, searched)
            if self.received - len(buffer) + (end.end() if end else len(buffer)) > MAX_HEAD_BYTES:
                raise FetchError("bad-response", f"the header is over {MAX_HEAD_BYTES:,} bytes")
            if not end:
                return b""
            head = bytes(buffer[: end.start()])
            del buffer[: end.end()]
            searched = 0
            if head.strip():
                self._take_head(head)
        return bytes(buffer)

    def _take_head(self, head: bytes) -> None:
        line = _STATUS_LINE.match(head)
        if not line or line[2] == b"101":
            raise FetchError("bad-response", f"not an HTTP response: {head[:40]!r}")
        if line[2] < b"200":
            return
        self.status = int(line[2])
        self.headers = headers = _parse_headers(head.lstrip())
        connection = b",".join(headers.get(b"Connection", ())).lower()
        self.reusable = b"close" not in connection and (line[1] == b"1.1" or b"keep-alive" in connection)
        if self._head_only or self.status in (204, 304):
            self._length = 0
        elif b"chunked" in b",".join(headers.get(b"Transfer-Encoding", ())).lower():
            self._chunks = httptools.HttpResponseParser(self)
            self._chunks.set_dangerous_leniencies(
                lenient_optional_cr_before_lf=True,
                lenient_optional_lf_after_cr=True,
                lenient_spaces_after_chunk_size=True,
            )
            self._chunks.feed_data(_CHUNKED_HEAD)
        else:
            self._length = _content_length(headers)
            if self._length is None:
                self.reusable = False
            elif self._length > self._limit and not self._truncate:
                raise FetchError("too-large", f"the body is {self._length:,} bytes; the limit is {self._limit:,}")

    def _read_chunks(self, parser: httptools.HttpResponseParser, data: bytes) -> None:
        try:
            parser.feed_data(data)
        except (httptools.HttpParserError, httptools.HttpParserUpgrade) as error:
            if not self.done:
                raise FetchError("bad-response", f"broken chunks: {error}") from None
            self.reusable = False
        # Chunk extensions and trailers are no part of the body, and could otherwise go on for ever.
        if self.received - self.size > MAX_HEAD_BYTES + self._limit:
            raise FetchError("too-large", f"the chunks' framing is over {self._limit:,} bytes")


def _parse_headers(head: bytes) -> HeaderLists:
    lines = head.splitlines()[1:]
    if len(lines) > _MAX_HEADERS:
        raise FetchError("bad-response", f"more than {_MAX_HEADERS} header lines")
    headers: HeaderLists = {}
    values = [b""]
    for line in lines:
        name, colon, value = line.partition(b":")
        if line.startswith((b" ", b"\t")):  # a folded line
            values[-1] += b" " + line.strip()
        elif colon and name:
            values = headers.setdefault(name.rstrip().title(), [])
            values.append(value.strip())
    return headers


def _content_length(headers: HeaderLists) -> int | None:
    """The stated length, or None if there is none that makes sense."""
    lengths = {value.strip() for value in b",".join(headers.get(b"Content-Length", ())).split(b",")}
    if len(lengths) > 1:
        raise FetchError("bad-response", "Content-Length headers that disagree")
    length = lengths.pop()
    return int(length) if length.isdigit() and len(length) < 20 else None
