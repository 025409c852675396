import gzip
import random
import tracemalloc
import zlib

import brotli
import pytest
import zstandard

from crawler.download.decoding import decode
from crawler.download.errors import FetchError

TEXT = random.Random(0).randbytes(150_000).hex().encode()
LIMIT = len(TEXT)
codings = pytest.mark.parametrize(
    ("name", "compress"),
    [
        (b"GZip", lambda data: gzip.compress(data, 1)),
        (b"deflate", lambda data: zlib.compress(data, 1)),
        (b"deflate", lambda data: zlib.compress(data, 1, -15)),
        (b"br", lambda data: brotli.compress(data, quality=1)),
        (b"zstd", zstandard.compress),
        (b"gzip, zstd", lambda data: zstandard.compress(gzip.compress(data, 1))),
    ],
)


@codings
def test_a_body_of_exactly_the_limit_is_decoded(name, compress):
    assert decode(compress(TEXT), name, LIMIT) == TEXT
    assert decode(b"", name, LIMIT) == b""


@codings
def test_a_bomb_is_not_expanded(name, compress):
    bomb = compress(bytes(20_000_000))
    tracemalloc.start()
    try:
        assert len(decode(bomb, name, LIMIT)) > LIMIT
        assert tracemalloc.get_traced_memory()[1] < 10 * LIMIT
    finally:
        tracemalloc.stop()


@codings
def test_a_stream_that_stops_short_is_an_error_unless_we_cut_it(name, compress):
    cut = compress(TEXT)[:-100]
    with pytest.raises(FetchError, match="truncated"):
        decode(cut, name, LIMIT)
    assert decode(cut, name, LIMIT, partial=True)[:1000] == TEXT[:1000]


@codings
def test_garbage(name, compress):
    with pytest.raises(FetchError, match="bad-response"):
        decode(b"\xff" * 100, name, LIMIT)


def test_sloppy_servers():
    assert decode(gzip.compress(b"a") + gzip.compress(b"b") + b"<!-- 3 ms -->", b"gzip", LIMIT) == b"ab"
    assert decode(zstandard.compress(b"a") + zstandard.compress(b"b"), b"zstd", LIMIT) == b"ab"
    assert decode(b"plain", b"utf-8, identity", LIMIT) == b"plain"


def test_endless_members_and_layers_are_refused():
    with pytest.raises(FetchError, match="streams"):
        decode(gzip.compress(b"") * 1000, b"gzip", LIMIT)
    with pytest.raises(FetchError, match="times over"):
        decode(b"x", b"gzip," * 4, LIMIT)
