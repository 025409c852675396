"""Words, stop words and stems, for text in any script."""

import threading
import unicodedata
from collections.abc import Iterable
from importlib.resources import files

import regex
import Stemmer

# Scripts that are written without spaces. Their "words" are overlapping pairs of characters, as in Lucene.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
LETTER = r"\p{L}\p{M}\p{N}"
STEMMER = "snowball-english"  # for a model to record
STOP_WORDS = frozenset(files(__package__).joinpath("stop_words.txt").read_text("utf-8").split())

_RUN = regex.compile(rf"(?V1)([[{UNSPACED}]&&[{LETTER}]]+)|([[{LETTER}]--[{UNSPACED}]]+)")
_FOLD_ASCII = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256)).lower()
_stemmers = threading.local()  # a Stemmer must not be shared between threads


def words(text: str) -> list[str]:
    """The words of `text` in order and in lower case, stop words included."""
    chunks = text.encode(errors="replace").translate(_FOLD_ASCII).decode().split()
    if text.isascii():
        return chunks
    found = []
    for chunk in chunks:
        if chunk.isascii():
            found.append(chunk)
        else:
            found += _words_beyond_ascii(chunk)
    return found


def _words_beyond_ascii(chunk: str) -> list[str]:
    found: list[str] = []
    for unspaced, word in _RUN.findall(unicodedata.normalize("NFKC", chunk).lower().replace("\xad", "")):
        if len(unspaced) > 1:
            found += map(str.__add__, unspaced, unspaced[1:])
        else:
            found.append(word or unspaced)
    return found


def content_words(text: str) -> list[str]:
    """`words`, less stop words, bare numbers and single Latin letters."""
    return [w for w in words(text) if w not in STOP_WORDS and not w.isdigit() and (len(w) > 1 or not w.isascii())]


def stems(words: Iterable[str]) -> list[str]:
    """The English Snowball stem of each word. Words in other scripts pass unchanged."""
    if not hasattr(_stemmers, "english"):
        _stemmers.english = Stemmer.Stemmer("english", 100_000)
    return _stemmers.english.stemWords(words)
