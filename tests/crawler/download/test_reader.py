import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.download.errors import FetchError
from crawler.download.reader import MAX_HEAD_BYTES, ResponseReader

OK = b"HTTP/1.1 200 OK\r\n"
CHUNKED = OK + b"Transfer-Encoding: chunked\r\n\r\n"
HELLO = b"Content-Length: 5\r\n\r\nhello"


def read(data, step=None, limit=1000, **options):
    reader = ResponseReader(limit, **options)
    step = step or len(data) or 1
    for start in range(0, len(data), step):
        if not reader.done:
            reader.feed(data[start : start + step])
    if not reader.done:
        reader.feed_end()
    return reader


@pytest.mark.parametrize("step", [None, 1, 3])
@pytest.mark.parametrize(
    "data",
    [
        OK + HELLO,
        OK + b"\r\nhello",
        OK + HELLO + b" and more",
        OK + b"Content-Length: 5\r\n" + HELLO,
        OK + b"Content-Length: lots\r\n\r\nhello",
        OK + b"not a header\r\nOdd Name : \x01\xff\r\n" + HELLO,
        b"\r\n\r\n\r\nHTTP/1.0 200\ncontent-length:5\n\nhello",
        b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nContent-Length: 9\r\n\r\n" + OK + HELLO,
        CHUNKED + b"2;x=y\r\nhe\r\n3 \r\nllo\r\n0\r\nTrailer: 1\r\n\r\n",
        CHUNKED + b"5\nhello\n0\r\n\r\n",
        CHUNKED + b"5\r\nhello\r\n0\r\n\r\njunk",
        CHUNKED + b"5\r\nhello\r\n0\r\n\r\n" + OK + HELLO,
        OK + b"Content-Length: 2\r\nTransfer-Encoding: Chunked\r\n\r\n5\r\nhello\r\n0\r\n\r\n",
    ],
)
def test_what_browsers_read_is_read_however_it_is_split(data, step):
    reader = read(data, step)
    assert (reader.status, reader.body) == (200, b"hello")


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "connection"),
        (b"SSH-2.0-server\r\n\r\n", "bad-response"),
        (OK + b"Content-Le", "bad-response"),
        (b"HTTP/1.1 101 Switching Protocols\r\n\r\n", "bad-response"),
        (OK + b"Content-Length: 4\r\n" + HELLO, "bad-response"),
        (OK + b"A: " + b"a" * MAX_HEAD_BYTES + b"\r\n" + HELLO, "bad-response"),
        (OK + b"A: a\r\n" * 2000 + HELLO, "bad-response"),
        (b"HTTP/1.1 100 Continue\r\n\r\n" * 20_000 + OK + HELLO, "bad-response"),
        (CHUNKED + b"zz\r\n", "bad-response"),
        (OK + HELLO[:-1], "truncated"),
        (CHUNKED + b"5\r\nhello\r\n", "truncated"),
        (OK + b"Content-Length: 1001\r\n\r\n", "too-large"),
        (OK + b"\r\n" + b"a" * 1001, "too-large"),
        (CHUNKED + b"1\r\na\r\n" * 1001, "too-large"),
        (CHUNKED + b"1;" + b"a" * 2 * MAX_HEAD_BYTES, "too-large"),
    ],
    ids=lambda value: repr(value[:50]),
)
def test_faults(data, reason):
    with pytest.raises(FetchError) as raised:
        read(data, 4096)
    assert raised.value.reason == reason


def test_headers_may_be_large_folded_or_repeated():
    reader = read(OK + b"x-a: 1\r\nX-A: 2\r\n\tand 3\r\nPolicy: " + b"p" * 10_000 + b"\r\n" + HELLO)
    assert reader.headers[b"X-A"] == [b"1", b"2 and 3"]
    assert len(reader.headers[b"Policy"][0]) == 10_000


def test_a_304_has_no_body_whatever_length_it_states():
    reader = read(b"HTTP/1.1 304 Not Modified\r\nContent-Length: 99999\r\n\r\n")
    assert (reader.body, reader.reusable) == (b"", True)


@pytest.mark.parametrize(
    ("data", "reusable"),
    [
        (OK + HELLO, True),
        (CHUNKED + b"0\r\n\r\n", True),
        (b"HTTP/1.0 200 OK\r\nConnection: Keep-Alive\r\n" + HELLO, True),
        (b"HTTP/1.0 200 OK\r\n" + HELLO, False),
        (OK + b"Connection: close\r\n" + HELLO, False),
        (OK + HELLO + b"surplus", False),
        (CHUNKED + b"0\r\n\r\n" + OK, False),
        (OK + b"\r\n" + b"a" * 2000, False),
    ],
    ids=lambda value: repr(value)[:70],
)
def test_a_connection_is_reused_only_after_a_clean_end(data, reusable):
    assert read(data, truncate=True).reusable is reusable


@given(st.lists(st.sampled_from([OK, CHUNKED, HELLO, b"\r\n", b"0\r\n", b"5\r\n"]) | st.binary()), st.integers(1, 50))
def test_any_bytes_give_a_response_or_a_fetch_error(parts, step):
    try:
        reader = read(b"".join(parts), step)
    except FetchError as error:
        assert error.reason in {"connection", "bad-response", "truncated", "too-large"}
    else:
        assert reader.status >= 200
