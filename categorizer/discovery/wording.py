"""The phrases of a page that could name a subject, and how its authors write them."""

import calendar
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from categorizer.discovery.proposal import LINKS_READ
from categorizer.document import Document
from categorizer.phrases import BREAK, LONGEST
from categorizer.text import content_words, stems, words

JOINING = frozenset({"of", "and"})  # may stand inside a name, though not at its ends

_LEAD_CHARS = 250  # a page says what it is about in its title and first sentence or two
_PLURAL = 0.04  # of a word's uses are plural, for a category of such things to be named in the plural
_DATES = frozenset(words(" ".join([*calendar.month_name, *calendar.month_abbr, *calendar.day_name])))
_OF_ANY_PAGE = frozenset(
    words(
        "site sites website websites homepage page pages official welcome information contact contacts"
        " include includes including offer offers offering provide provides providing located based using"
    )
)
_NUMERALS = frozenset(words("ii iii iv vi vii viii ix xi xii xiii xiv"))
_UNFIT = _DATES | _OF_ANY_PAGE | _NUMERALS
_DETERMINERS = frozenset(words("the a an his her its their"))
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
    transitive: float  # the share that are followed by an article, as verbs are


class Reader(dict[str, str]):
    """Maps a word to its stem, or to a break if it has no place in a name."""

    def __missing__(self, word: str) -> str:
        is_letter = len(word) == 1 and word != word.upper()
        fit = word not in _UNFIT and not word[:1].isdigit() and not is_letter and content_words(word)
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
        transitive: Counter[str] = Counter()
        for start in (place for place, stem in enumerate(stemmed) if stem in forms):
            for end in range(start + 1, min(start + LONGEST + 1, len(tokens))):
                if (phrase := " ".join(stemmed[start:end])) in forms:
                    form = " ".join(tokens[start:end])
                    forms[phrase][form] += 1
                    final[form] += stemmed[end] == BREAK or stemmed[end] in JOINING
                    transitive[form] += tokens[end] in _DETERMINERS
        cases = Counter(re.findall(r"\w+", text))
        chosen = {phrase: (_form(counts), counts) for phrase, counts in forms.items() if counts}
        return {
            phrase: Usage(
                _cased(form, cases, text), counts.total(), final[form] / counts[form], transitive[form] / counts[form]
            )
            for phrase, (form, counts) in chosen.items()
        }


def _tokens(text: str) -> list[str]:
    return words(_PUNCTUATION.sub(" 0 ", text))  # a number ends a phrase


def _prose(text: str) -> str:
    """Tables tell groups apart very well, by words such as "ICD" or "Phylum", which nobody would call them by."""
    *lines, last = text.split("\n")  # the last may have been cut
    return "\n".join([*([line for line in lines if line.endswith(_SENTENCE_ENDS)] or lines), last])


def _text(document: Document) -> str:
    links = (link.extended_anchor for link in document.inbound[:LINKS_READ])
    return "\n".join((document.title, document.description, _prose(document.text), *links))


def _form(counts: Counter[str]) -> str:
    commonest, uses = counts.most_common(1)[0]
    plural = max((f"{commonest}s", f"{commonest}es", f"{commonest[:-1]}ies"), key=counts.__getitem__)
    return plural if counts[plural] > _PLURAL * (uses + counts[plural]) else commonest


def _cased(phrase: str, cases: Counter[str], text: str) -> str:
    """Capitals are kept only where a word hardly occurs without them, as in a name or an acronym."""
    parts = phrase.split()
    if len(parts) > 1:  # "Atlantic Ocean", though "ocean"
        uses = re.findall(" ".join(map(re.escape, parts)), text, re.IGNORECASE)
        cases = Counter(word for use in uses for word in use.split()) or cases

    def cased(word: str) -> str:
        capitalized = max((word.capitalize(), word.upper()), key=cases.__getitem__)
        return capitalized if cases[capitalized] > 4 * cases[word] else word

    return " ".join(map(cased, parts))
