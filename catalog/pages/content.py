"""A page's stored form. Its links share one compressed frame with its text, so their contexts cost only references."""

import threading

import msgspec
import zstandard

from catalog.page import Link, Page


class _Codec(threading.local):
    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(level=1).compress
        self.decompress = zstandard.ZstdDecompressor().decompress


_codec = _Codec()
_encode = msgspec.msgpack.Encoder().encode
_decode_parts = msgspec.msgpack.Decoder(tuple[Page, msgspec.Raw]).decode
_decode_links = msgspec.msgpack.Decoder(list[Link]).decode


def pack_page(page: Page) -> bytes:
    return _codec.compress(_encode((msgspec.structs.replace(page, links=[]), page.links)))


def unpack_page(content: bytes, with_links: bool = False) -> Page:
    page, links = _decode_parts(_codec.decompress(content))
    if with_links:
        page.links = _decode_links(links)
    return page
