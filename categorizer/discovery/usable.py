"""The pages that may shape a group: no hubs, one of each set of mirrors, and without their furniture."""

from collections.abc import Iterator, Sequence
from zlib import crc32

import numpy as np
from msgspec.structs import replace
from xxhash import xxh3_64_intdigest

from categorizer.discovery.furniture import without_furniture
from categorizer.discovery.proposal import FiledPage, chars_read
from categorizer.document import Document

_SKETCH = 32  # hashes of word triples kept for each page
_MIRROR_SHARE = 0.75  # of a sketch; articles made from one form, such as those on chemical elements, stay below it
_SCRAP_CHARS = 80  # so little, when it is also...
_SCRAP_SHARE = 0.1  # ...so small a part of the text, is a mirror's own header and not a page
_NO_DIGITS = bytes.maketrans(b"123456789", b"000000000")


def usable_pages(pages: Sequence[FiledPage]) -> list[FiledPage]:
    """In the order of their URLs' hashes, so that the first so many are a fair sample, and a steady one."""
    distinct: dict[int, FiledPage] = {}
    chars = chars_read(len(pages))
    for page in sorted(pages, key=lambda page: (_hash(page.document.url), page.document.url)):
        document = replace(page.document, text=page.document.text[:chars])
        if not document.hub:
            distinct.setdefault(_hash(_content(document)), replace(page, document=document))
    originals = list(distinct.values())
    cleaned = zip(originals, without_furniture([page.document for page in originals]), strict=True)
    return list(_without_mirrors([replace(page, document=new) for page, new in cleaned if _says_something(page, new)]))


def _says_something(page: FiledPage, cleaned: Document) -> bool:
    left = len(cleaned.text)
    return bool(_content(cleaned).strip()) and left >= min(_SCRAP_CHARS, _SCRAP_SHARE * len(page.document.text))


def _without_mirrors(pages: Sequence[FiledPage]) -> Iterator[FiledPage]:
    """A page is compared only with the first pages that had its lowest hashes, which a mirror all but surely shares."""
    holders: dict[int, bytes] = {}
    for page in pages:
        tokens = _content(page.document).encode(errors="replace").lower().translate(_NO_DIGITS).split()
        hashes = np.fromiter(map(crc32, [*tokens, b"", b""]), np.uint32)
        sketch = np.unique(hashes[:-2] * 0x9E3779B1 + hashes[1:-1] * 0x85EBCA77 + hashes[2:] * 0xC2B2AE3D)[:_SKETCH]
        own, keys = set(sketch.tolist()), sketch[:3].tolist()
        others = (np.frombuffer(holders[key], np.uint32).tolist() for key in keys if key in holders)
        if not any(len(own.intersection(other)) >= _MIRROR_SHARE * max(len(own), len(other)) for other in others):
            holders.update(dict.fromkeys([key for key in keys if key not in holders], sketch.tobytes()))
            yield page


def _content(document: Document) -> str:
    return f"{document.title}\n{document.description}\n{document.text}"


def _hash(text: str) -> int:
    return xxh3_64_intdigest(text.encode(errors="replace"))
