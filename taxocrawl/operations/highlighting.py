"""Finding in a text the words that a model's terms stand for. Inside the model they are stems."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import regex

from categorizer.methods import DEFAULT_METHOD
from categorizer.methods.default.terms import Terms
from categorizer.model import Reason
from categorizer.text import LETTER, UNSPACED, stems

# A character of a script without spaces stands alone, so that a term in it is a phrase of them.
_APART = rf"{UNSPACED}\p{{Hangul}}"
_WORD = regex.compile(rf"(?V1)[{_APART}]|[[{LETTER}]--[{_APART}]]+")
_IN_RULE = re.compile(r'"([^"]+)" in ')


class Mark(NamedTuple):
    start: int  # offsets in code points, as a Python slice takes them
    end: int
    weight: float


class Highlighter:
    def __init__(self, method: str, reasons: Iterable[Reason]) -> None:
        self._method = method
        weights: dict[tuple[Hashable, ...], float] = defaultdict(float)
        for reason in reasons:
            for term in _IN_RULE.findall(reason.term) or [reason.term]:
                weights[tuple(self._keys(_WORD.findall(term)))] += reason.weight
        self._weights = {phrase: weight for phrase, weight in weights.items() if phrase and weight > 0}
        self._firsts = {phrase[0] for phrase in self._weights}
        self._longest = max(map(len, self._weights), default=0)

    def marks(self, text: str) -> list[Mark]:
        """In order, and none overlaps another."""
        found = list(_WORD.finditer(text))
        keys = self._keys([word[0] for word in found])
        marks: list[Mark] = []
        for first in (n for n, key in enumerate(keys) if key in self._firsts):
            for last in reversed(range(first, min(first + self._longest, len(keys)))):
                if weight := self._weights.get(tuple(keys[first : last + 1])):
                    mark = Mark(found[first].start(), found[last].end(), round(weight, 4))
                    if marks and mark.start < marks[-1].end:
                        earlier = marks.pop()
                        mark = Mark(earlier.start, max(earlier.end, mark.end), max(earlier.weight, mark.weight))
                    marks.append(mark)
                    break
        return marks

    def _keys(self, words: Sequence[str]) -> Sequence[Hashable]:
        if self._method != DEFAULT_METHOD:
            return stems([word.lower() for word in words])
        terms = Terms(words)
        keys = dict(zip(terms.owners[::-1].tolist(), terms.keys[::-1].tolist(), strict=True))
        return [keys.get(n, word) for n, word in enumerate(words)]
