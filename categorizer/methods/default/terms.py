"""Finds the terms of a whole batch of texts with array operations, several times faster than word by word.

A term is a 64-bit key: the first eight letters of a word, without case, accents or an English ending; or one or two
characters of a script that is written without spaces. Stored models hold these keys, so a change needs a new `VERSION`.
"""

import sys
import unicodedata
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import regex
from numpy.typing import NDArray

from categorizer.text import LETTER, UNSPACED

VERSION = 1
MIXER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing
Keys = NDArray[np.uint64]

# Each character has a one-byte code. The letters of other alphabets share the codes from 128 up.
_GAP, _DIGIT, _IGNORED, _PAIRED, _UNSEEN = 0, ord("0"), 253, 254, 255
_CODES = np.full(sys.maxunicode + 1, _UNSEEN, np.uint8)  # filled in as characters are met
_IS_LETTER = regex.compile(f"[{LETTER}]").match
_IS_PAIRED = regex.compile(rf"[{UNSPACED}\p{{Hangul}}]").match  # Korean joins particles to its words
_IS_IGNORED = regex.compile("[\xad\u0300-\u036f\u200c\u200d\ufe00-\ufe0f]").match  # soft hyphen, accents, joiners
_MASKS = np.array([(1 << 8 * length) - 1 for length in range(9)], np.uint64)
_MARGIN = " " * 8  # so that eight bytes can be read around any word
_YEAR = int.from_bytes(b"0000", "little")


class Terms:
    """Every occurrence of a term in `texts`: its key, and the index of the text that it is in."""

    keys: Keys
    owners: NDArray[np.intp]

    def __init__(self, texts: Sequence[str]) -> None:
        joined = " ".join((_MARGIN, *texts, _MARGIN))
        points = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), "<u4")
        edges = np.cumsum([len(_MARGIN) + 1, *[len(text) + 1 for text in texts]])
        codes = _CODES.take(points)
        paired = np.empty(0, np.intp)
        if codes.max() >= _IGNORED:
            if len(unseen := np.unique(points[codes == _UNSEEN])):
                _CODES[unseen] = [_code(chr(point)) for point in unseen.tolist()]
                codes = _CODES.take(points)
            if len(ignored := np.flatnonzero(codes == _IGNORED)):
                points, codes = np.delete(points, ignored), np.delete(codes, ignored)
                edges -= np.searchsorted(ignored, edges)
            paired = np.flatnonzero(codes == _PAIRED)
            codes[paired] = _GAP
        inside = codes != _GAP
        bounds = np.flatnonzero(inside[1:] != inside[:-1]) + 1
        self._points, self._starts, self._ends = points, bounds[::2], bounds[1::2]
        self.keys = _word_keys(points, codes, self._starts, self._ends)
        self.owners = np.repeat(np.arange(len(texts)), np.diff(np.searchsorted(self._starts, edges)))
        self._words = len(self.keys)
        if len(paired):
            self._add_paired(paired, edges)

    def spelling(self, occurrence: int) -> str:
        return self._text[self._starts[occurrence] : self._ends[occurrence]].lower()

    def phrases(self, firsts: NDArray[np.intp]) -> tuple[Keys, NDArray[np.intp]]:
        """The keys of the two-word phrases that begin at the occurrences `firsts`, and which of those begin one."""
        firsts = firsts[firsts + 1 < self._words]
        firsts = firsts[self.owners[firsts] == self.owners[firsts + 1]]
        return self.keys[firsts] * MIXER + self.keys[firsts + 1], firsts

    @cached_property
    def _text(self) -> str:
        return self._points.tobytes().decode("utf-32-le", "surrogatepass")

    def _add_paired(self, singles: NDArray[np.intp], edges: NDArray[np.intp]) -> None:
        pairs = singles[:-1][np.diff(singles) == 1]
        starts, ends = np.concatenate((singles, pairs)), np.concatenate((singles + 1, pairs + 2))
        keys = self._points[starts].astype(np.uint64) << np.uint64(32)  # no word has a zero byte before its end
        keys[len(singles) :] |= self._points[pairs + 1]
        self.keys = np.concatenate((self.keys, keys))
        self.owners = np.concatenate((self.owners, np.searchsorted(edges, starts, "right") - 1))
        self._starts, self._ends = np.concatenate((self._starts, starts)), np.concatenate((self._ends, ends))


def _code(character: str) -> int:
    if _IS_IGNORED(character):
        return _IGNORED
    if not _IS_LETTER(character):
        return _GAP
    if _IS_PAIRED(character):
        return _PAIRED
    plain = unicodedata.normalize("NFKD", character).casefold()[0]
    if plain.isdigit():
        return _DIGIT  # "CS 415" and "CS 612" are alike
    if plain.isascii():
        return ord("i" if plain == "y" else plain) if plain.isalpha() else _GAP  # "city" and "cities"
    return 128 + ord(plain) % (_IGNORED - 128)


def _word_keys(
    points: NDArray[np.uint32], codes: NDArray[np.uint8], starts: NDArray[np.intp], ends: NDArray[np.intp]
) -> Keys:
    eights: Keys = np.ndarray(len(codes) - 7, "<u8", codes, strides=(1,))
    lengths = (ends - starts).astype(np.int32)
    tails = eights[ends - 8].view(np.uint8).reshape(-1, 8).T.copy()  # tails[-1] is each word's last letter
    plural = (tails[-1] == ord("s")) & (lengths > 3) & (tails[-2] != ord("s")) & (tails[-2] != ord("u"))
    fifth, fourth, third, second, last = tails[-5:] + plural * (tails[-6:-1] - tails[-5:])
    lengths -= plural
    ing = (third == ord("i")) & (second == ord("n")) & (last == ord("g")) & (lengths > 6)
    doubled = ing & (fourth == fifth) & (fourth != ord("l")) & (fourth != ord("s"))
    ed = (second == ord("e")) & (last == ord("d")) & (lengths > 5)
    silent_e = (last == ord("e")) & (lengths > 4)
    lengths -= ing * np.uint8(3) + doubled + ed * np.uint8(2) + silent_e
    keys = eights[starts] & _MASKS.take(lengths, mode="clip")
    years = np.flatnonzero(keys == _YEAR)  # keep their century
    keys[years] |= (points[starts[years]] & 15) | (points[starts[years] + 1] & 15) << 8
    return keys
