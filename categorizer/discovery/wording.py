"""The phrases of a page that could name a subject, and how its authors write them."""

import calendar
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from categorizer.document import Document
from categorizer.phrases import BREAK, LONGEST
from categorizer.text import content_words, stems, words

JOINING = frozenset({"of", "and"})  # may stand inside a name, though not at its ends

_LINKS_READ = 4
_LEAD_CHARS = 250  # a page says what it is about in its title and first sentence or two
_PLURAL = 0.15  # of a word's uses are plural, for a category of such things to be named in the plural
_DATES = frozenset(words(" ".join([*calendar.month_name, *calendar.month_abbr, *calendar.day_name])))
_PUNCTUATION = re.compile(r"[\n.,;:!?()\[\]|/\"“”·•–—。、，]| - ")
_SENTENCE_BREAK = re.compile(r"\n|[.!?] ")
_SENTENCE_ENDS = tuple('.!?"”。')


class Reading(NamedTuple):
    """A page as stems, with a break wherever a name could not go on."""

    lead: list[str]
    whole: list[str]  # with the extended anchor text of its inbound links


class Usage(NamedTuple):
    spelling: str
    uses: int  # in distinct sentences, so that a stock sentence counts once
    final: float  # the share of uses that end a phrase, as nouns do and adjectives do not


class Reader(dict[str, str]):
    """Maps a word to its stem, or to a break if it has no place in a name."""

    def __missing__(self, word: str) -> str:
        fit = word not in _DATES and not word[:1].isdigit() and content_words(word)
        self[word] = word if word in JOINING else stems([word])[0] if fit else BREAK
        return self[word]

    def stemmed(self, text: str) -> list[str]:
        return list(map(self.__getitem__, _tokens(text)))

    def read(self, document: Document) -> Reading:
        lead = f"{document.title}\n{document.description}\n{_prose(document.text)[:_LEAD_CHARS]}"
        return Reading(self.stemmed(lead), self.stemmed(_text(document)))

    def usage(self, documents: Sequence[Document], phrases: Iterable[str]) -> dict[str, Usage]:
        """How the documents use each of `phrases`, which are stems, and each word of those."""
        text = "\n".join(dict.fromkeys(s.strip(" .") for d in documents for s in _SENTENCE_BREAK.split(_text(d))))
        tokens = [*_tokens(text), "0"]
        stemmed = list(map(self.__getitem__, tokens))
        forms: dict[str, Counter[str]] = {part: Counter() for phrase in phrases for part in (phrase, *phrase.split())}
        final: Counter[str] = Counter()
        for start in (place for place, stem in enumerate(stemmed) if stem in forms):
            for end in range(start + 1, min(start + LONGEST + 1, len(tokens))):
                if (phrase := " ".join(stemmed[start:end])) in forms:
                    forms[phrase][" ".join(tokens[start:end])] += 1
                    final[phrase] += stemmed[end] == BREAK or stemmed[end] in JOINING
        cases = Counter(re.findall(r"\w+", text))
        return {
            phrase: Usage(_cased(_form(counts), cases), counts.total(), final[phrase] / counts.total())
            for phrase, counts in forms.items()
            if counts
        }


def _tokens(text: str) -> list[str]:
    return words(_PUNCTUATION.sub(" 0 ", text))  # a number ends a phrase


def _prose(text: str) -> str:
    """Tables tell groups apart very well, by words such as "ICD" or "Phylum", which nobody would call them by."""
    *lines, last = text.split("\n")  # the last may have been cut
    return "\n".join([*([line for line in lines if line.endswith(_SENTENCE_ENDS)] or lines), last])


def _text(document: Document) -> str:
    links = (link.extended_anchor for link in document.inbound[:_LINKS_READ])
    return "\n".join((document.title, document.description, _prose(document.text), *links))


def _form(counts: Counter[str]) -> str:
    commonest, uses = counts.most_common(1)[0]
    plural = max((f"{commonest}s", f"{commonest}es", f"{commonest[:-1]}ies"), key=counts.__getitem__)
    return plural if counts[plural] >= _PLURAL * (uses + counts[plural]) else commonest


def _cased(phrase: str, cases: Counter[str]) -> str:
    """Capitals are kept only where a word hardly occurs without them, as in a name or an acronym."""

    def cased(word: str) -> str:
        capitalized = max((word.capitalize(), word.upper()), key=cases.__getitem__)
        return capitalized if cases[capitalized] > 4 * cases[word] else word

    return " ".join(map(cased, phrase.split()))
