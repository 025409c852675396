"""Archive responses as WARC 1.1."""

import io
import os
import uuid
import zlib
from datetime import UTC, datetime
from http.client import responses as reason_phrases
from pathlib import Path
from typing import TYPE_CHECKING

from taxonomy.errors import UserError

if TYPE_CHECKING:
    from scrapy.http import Response

_FILE_BYTES = 10**9  # the size that the WARC standard recommends
_PENDING_BYTES = 2**20
_GZIP_LEVEL = 1  # compression runs on the crawl's own core
_WIRE_HEADERS = frozenset({b"content-encoding", b"content-length", b"transfer-encoding"})


class WarcArchive:
    """One process's files in a folder that several may share. Bodies are stored decoded.

    A folder that cannot be written raises UserError; a full disk leaves only whole records behind.
    """

    def __init__(self, folder: str | Path, file_bytes: int = _FILE_BYTES) -> None:
        self._folder = Path(folder)
        self._file_bytes = file_bytes
        self._file: io.FileIO | None = None
        self._size = 0
        self._pending = bytearray()
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise self._unwritable(error.strerror) from error
        if not os.access(self._folder, os.W_OK | os.X_OK):
            raise self._unwritable("Permission denied")

    def write(self, url: str, response: "Response", fetched_at: float) -> None:
        """Add a response, fetched at this Unix time. A 304 is left out, as it would hide the page that it confirms."""
        if response.status == 304:
            return
        fields = {"WARC-Target-URI": url, "Content-Type": "application/http; msgtype=response"}
        self._pending += _record("response", fetched_at, fields, _http_message(response))
        if len(self._pending) >= _PENDING_BYTES or self._size + len(self._pending) >= self._file_bytes:
            self.flush()

    def flush(self) -> None:
        """Hand what was written to the operating system, so that it outlives this process."""
        if not self._pending:
            return
        try:
            self._append(self._file or self._open())
        except OSError as error:
            raise self._unwritable(error.strerror) from error
        if self._size >= self._file_bytes:
            self._close_file()

    def close(self) -> None:
        try:
            self.flush()
        finally:
            self._close_file()

    def _open(self) -> io.FileIO:
        now = datetime.now(UTC)
        name = f"taxocrawl-{now:%Y%m%d%H%M%S%f}-{uuid.uuid4().hex[:8]}.warc.gz"
        self._file = io.FileIO(self._folder / name, "a")
        fields = {"WARC-Filename": name, "Content-Type": "application/warc-fields"}
        about = b"software: taxocrawl\r\nformat: WARC File Format 1.1\r\n"
        self._pending[:0] = _record("warcinfo", now.timestamp(), fields, about)
        return self._file

    def _append(self, file: io.FileIO) -> None:
        written = 0
        try:
            while written < len(self._pending):
                written += file.write(self._pending[written:])
        except OSError:
            file.truncate(self._size)
            raise
        self._size += written
        self._pending.clear()

    def _close_file(self) -> None:
        if self._file:
            self._file.close()
        self._file, self._size = None, 0

    def _unwritable(self, cause: str | None) -> UserError:
        return UserError(f"cannot write WARC files in {self._folder}: {cause}")


def _http_message(response: "Response") -> bytes:
    lines = [f"HTTP/1.1 {response.status} {reason_phrases.get(response.status, '')}".encode()]
    for name, values in response.headers.items():
        if name.lower() not in _WIRE_HEADERS:
            lines += [b"%b: %b" % (name, value) for value in values]
    return b"\r\n".join([*lines, b"Content-Length: %d" % len(response.body), b"", response.body])


def _record(kind: str, when: float, fields: dict[str, str], block: bytes) -> bytes:
    """A record as a gzip member of its own, which is how archive tools expect to seek to it."""
    header = {
        "WARC-Type": kind,
        "WARC-Record-ID": f"<{uuid.uuid4().urn}>",
        "WARC-Date": f"{datetime.fromtimestamp(when, UTC):%Y-%m-%dT%H:%M:%S.%fZ}",
        **fields,
        "Content-Length": len(block),
    }
    lines = "".join(f"{name}: {value}\r\n" for name, value in header.items())
    return zlib.compress(b"WARC/1.1\r\n%b\r\n%b\r\n\r\n" % (lines.encode(), block), _GZIP_LEVEL, zlib.MAX_WBITS | 16)
