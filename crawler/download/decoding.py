"""Undo a Content-Encoding without ever expanding much more than the size limit."""

import sys
import zlib
from collections.abc import Callable
from typing import Any

import brotli

from crawler.download.errors import FetchError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ACCEPT_ENCODING = b"gzip, deflate, br, zstd"
_GZIP_MAGIC = b"\x1f\x8b"
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_MAX_LAYERS = 3
_MAX_MEMBERS = 256  # each one copies the rest of the input; 10 MB in bgzip's blocks is 160


def decode(body: bytes, content_encoding: bytes, limit: int, *, partial: bool = False) -> bytes:
    """Expand `body`, stopping soon after `limit` bytes: a longer result means that there was too much.

    Unknown codings, such as the common mistake "utf-8", are ignored as browsers ignore them.
    A stream that stops short is an error unless `partial`.
    """
    codings = [coding for name in content_encoding.lower().split(b",") if (coding := name.strip()) in _DECODERS]
    if len(codings) > _MAX_LAYERS:
        raise FetchError("bad-response", f"the body is compressed {len(codings)} times over")
    for coding in reversed(codings):
        if not body:
            break
        try:
            body, ended = _DECODERS[coding](body, limit + 1)
        except (zlib.error, brotli.error, zstd.ZstdError):
            raise FetchError("bad-response", f"the body is not valid {coding.decode()}") from None
        if len(body) > limit and not partial:
            break
        if not (ended or partial):
            raise FetchError("truncated", f"the {coding.decode()} stream stops short")
    return body


def _members(start: Callable[[], Any], magic: bytes, data: bytes, most: int) -> tuple[bytes, bool]:
    """Expand streams that follow each other. Anything else after the first, such as a debug footer, is dropped."""
    parts = []
    for _ in range(_MAX_MEMBERS):
        stream = start()
        parts.append(stream.decompress(data, most))
        most -= len(parts[-1])
        data = stream.unused_data
        if not (most and stream.eof and data.startswith(magic)):
            return b"".join(parts), stream.eof
    raise FetchError("bad-response", f"the body is more than {_MAX_MEMBERS} compressed streams")


def _gzip(data: bytes, most: int) -> tuple[bytes, bool]:
    return _members(lambda: zlib.decompressobj(zlib.MAX_WBITS | 32), _GZIP_MAGIC, data, most)


def _deflate(data: bytes, most: int) -> tuple[bytes, bool]:
    try:
        return _gzip(data, most)
    except zlib.error:  # many servers leave out the zlib wrapper
        stream = zlib.decompressobj(-zlib.MAX_WBITS)
        return stream.decompress(data, most), stream.eof


def _brotli(data: bytes, most: int) -> tuple[bytes, bool]:
    stream = brotli.Decompressor()
    return stream.process(data, output_buffer_limit=most), stream.is_finished()


def _zstd(data: bytes, most: int) -> tuple[bytes, bool]:
    return _members(zstd.ZstdDecompressor, _ZSTD_MAGIC, data, most)


_DECODERS = {b"gzip": _gzip, b"x-gzip": _gzip, b"deflate": _deflate, b"br": _brotli, b"zstd": _zstd}
