"""Take out what pages repeat whatever their subject: menus, footers, consent notices, a site's name in titles."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from msgspec.structs import replace
from xxhash import xxh3_64_intdigest

from categorizer.document import Document

_MIN_REPEATS = 5  # fewer copies could not make up half of the smallest group
_SITE_SHARE = 0.4  # of a site's pages; a subject's stock phrases, such as a taxobox, stay well below it
_NOTICE_CHARS = 60  # a shorter line that several sites share is a heading or a fact, and says something
_PASSAGE_SENTENCES = 4  # so many in a row, in the same order, are a copy and no coincidence
_KEY_CHARS = 80  # a line is known by its start, as the text may be cut in the middle of it

_SENTENCE_END = re.compile(r"(?<=[.!?]) +")
_TITLE_SEPARATOR = re.compile(r" +(?:[|·•»–—-]|::) +")
_DIGITS = re.compile(r"\d+")


def without_furniture(documents: Sequence[Document]) -> list[Document]:
    """The documents in their order. None should be a copy of another, or all its text counts as repeated."""
    site_sizes = Counter(document.site for document in documents)
    notices = _repeated(documents, lambda d: (_key(line) for line in d.text.split("\n") if len(line) >= _NOTICE_CHARS))
    passages = _repeated(documents, lambda d: (key for line in d.text.split("\n") for key in _passages(line)))
    on_site = _repeated(documents, lambda d: (_key(part, d.site) for part in (*_title_parts(d), *d.text.split("\n"))))

    def clean(document: Document) -> Document:
        def is_content(part: str) -> bool:
            return on_site.get(_key(part, document.site), 0) < _SITE_SHARE * site_sizes[document.site]

        lines = list(filter(is_content, (_without_passages(line, passages) for line in document.text.split("\n"))))
        # A page that is nothing but stock lines, as a listing is, keeps them: they are its content.
        text = "\n".join([line for line in lines if line and _key(line) not in notices] or lines)
        title = " - ".join(filter(is_content, _title_parts(document)))
        return replace(document, title=title, text=document.text if text == document.text else text)

    return [clean(document) for document in documents]


def _repeated(documents: Sequence[Document], keys_of: Callable[[Document], Iterable[int]]) -> dict[int, int]:
    """How many documents hold each key that is repeated. An array takes a tenth of the memory of a Counter."""
    keys = np.fromiter((key for document in documents for key in set(keys_of(document))), np.uint64)
    distinct, counts = np.unique(keys, return_counts=True)
    common = counts >= _MIN_REPEATS
    return dict(zip(distinct[common].tolist(), counts[common].tolist(), strict=True))


def _key(line: str, site: str = "") -> int:
    """Lines that differ only in a date or a count share a key."""
    return xxh3_64_intdigest(f"{site} {_DIGITS.sub('0', line[:_KEY_CHARS])}".encode(errors="replace"))


def _title_parts(document: Document) -> list[str]:
    return _TITLE_SEPARATOR.split(document.title)


def _passages(line: str) -> list[int]:
    """A key for each run of sentences, which finds a notice that was not set on a line of its own."""
    if line.count(". ") < _PASSAGE_SENTENCES - 1:
        return []
    sentences = _SENTENCE_END.split(line)
    starts = range(len(sentences) - _PASSAGE_SENTENCES + 1)
    return [xxh3_64_intdigest("".join(sentences[i : i + _PASSAGE_SENTENCES]).encode(errors="replace")) for i in starts]


def _without_passages(line: str, passages: dict[int, int]) -> str:
    starts = [start for start, key in enumerate(_passages(line)) if key in passages] if passages else []
    if not starts:
        return line
    copied = {start + offset for start in starts for offset in range(_PASSAGE_SENTENCES)}
    return " ".join(sentence for i, sentence in enumerate(_SENTENCE_END.split(line)) if i not in copied)
