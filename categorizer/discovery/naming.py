"""Name a group by the phrases that best tell its pages from others, as Glover et al. (2002) name clusters."""

import calendar
import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from categorizer.document import Document
from categorizer.entropy import expected_entropy_loss
from categorizer.phrases import BREAK, PhraseIndex, find_phrases
from categorizer.text import STOP_WORDS, content_words, stems, words

if TYPE_CHECKING:
    from categorizer.encoder import Encoder

_CANDIDATES = 40
_ALTERNATIVES = 4
_TERMS = 12
_LINKS_READ = 4
_LEAD_CHARS = 400  # a page says what it is about in its title and first lines
_JOINING = frozenset({"of", "and"})  # may stand inside a name, though not at its ends
_DATES = frozenset(words(" ".join([*calendar.month_name, *calendar.month_abbr, *calendar.day_name])))
_PUNCTUATION = re.compile(r"[\n.,;:!?()\[\]|/\"“”·•–—]| - ")
_WHOLE_PHRASE = 0.6  # of a word's pages have it in one phrase, which is then the name: "Tiger Woods", not "Woods"
_PLURAL = 0.15  # of a word's uses are plural, for a category of such things to be named in the plural
_MEANING = 2.0  # how much the encoder's sense of a phrase counts against its entropy loss


class Names(NamedTuple):
    names: list[str]  # best first
    terms: list[str]


class Namer:
    """Keeps what it has read of each page, as the same pages stand against many groups."""

    def __init__(self, encoder: "Encoder | None") -> None:
        self._encoder = encoder
        self._stems = _Stems()

    def name(self, members: Sequence[Document], others: Sequence[Document], avoid: Sequence[str]) -> Names:
        """`avoid` are the names of the group's parents and siblings, and of earlier groups."""
        texts = [_text(document) for document in members]
        phrases, loss, share = self._rank(members, others)
        spelled = self._spellings(texts, phrases)
        if self._encoder is not None and phrases:
            centre = self._encoder.encode_documents(members[:30]).mean(axis=0)
            cosines = self._encoder.encode(spelled) @ centre / np.linalg.norm(centre)
            worth = loss * np.maximum(cosines, 0.01) ** _MEANING
        else:
            worth = loss
        order = [_whole(phrases, share, best) for best in np.argsort(-worth, kind="stable")]
        used = {" ".join(filter(None, self._stemmed(name))) for name in avoid}
        ranked = [i for i in dict.fromkeys(order) if phrases[i] not in used] or order
        names = [spelled[i][:1].upper() + spelled[i][1:] for i in ranked[: 1 + _ALTERNATIVES]]
        return Names(names, [spelled[i] for i in _varied(phrases, order)[:_TERMS]])

    def _rank(
        self, members: Sequence[Document], others: Sequence[Document]
    ) -> tuple[list[str], NDArray[np.float64], NDArray[np.float64]]:
        """The best phrases as stems, their entropy loss, and the share of the members that have them."""
        documents = [*members, *others, *[Document()] * max(len(members) - len(others), 0)]
        whole = [self._stemmed(_text(document)) for document in documents]
        found, presence = find_phrases(whole[: len(members)], min_documents=max(2, len(members) // 10))
        index = PhraseIndex(phrase for phrase in found if _JOINING.isdisjoint(_ends(phrase)))
        if not len(index):
            return [], np.empty(0), np.empty(0)
        positive = np.arange(len(documents)) < len(members)
        loss = np.zeros(len(index))
        for view in ([self._stemmed(_lead(document)) for document in documents], whole):
            presence = index.presence(view)
            share = presence[: len(members)].mean(axis=0)
            loss += expected_entropy_loss(presence, positive) * (share > presence.mean(axis=0))
        best = np.argsort(-loss, kind="stable")[: min(_CANDIDATES, np.count_nonzero(loss))]
        return [index.phrases[i] for i in best], loss[best], share[best]

    def _stemmed(self, text: str) -> list[str]:
        return list(map(self._stems.__getitem__, _tokens(text)))

    def _spellings(self, texts: Sequence[str], phrases: Sequence[str]) -> list[str]:
        """Each phrase as its pages write it."""
        text = "\n".join(texts)
        tokens = _tokens(text)
        stemmed = list(map(self._stems.__getitem__, tokens))
        forms: dict[str, Counter[str]] = {phrase: Counter() for phrase in phrases}
        first = {phrase.partition(" ")[0] for phrase in phrases}
        for start in (place for place, stem in enumerate(stemmed) if stem in first):
            for end in range(start + 1, min(start + 3, len(tokens)) + 1):
                if (counts := forms.get(" ".join(stemmed[start:end]))) is not None:
                    counts[" ".join(tokens[start:end])] += 1
        cases = Counter(re.findall(r"\w+", text))
        return [" ".join(_cased(word, cases) for word in _form(forms[phrase]).split()) for phrase in phrases]


class _Stems(dict[str, str]):
    """A word's stem, or a break for a word that has no place in a name."""

    def __missing__(self, word: str) -> str:
        fit = word not in _DATES and not word[:1].isdigit() and content_words(word)
        self[word] = word if word in _JOINING else stems([word])[0] if fit else BREAK
        return self[word]


def _tokens(text: str) -> list[str]:
    return words(_PUNCTUATION.sub(" 0 ", text))  # a number ends a phrase


def _lead(document: Document) -> str:
    return f"{document.title}\n{document.description}\n{document.text[:_LEAD_CHARS]}"


def _text(document: Document) -> str:
    links = (link.extended_anchor for link in document.inbound[:_LINKS_READ])
    return "\n".join((document.title, document.description, document.text, *links))


def _ends(phrase: str) -> tuple[str, str]:
    return phrase.partition(" ")[0], phrase.rpartition(" ")[2]


def _whole(phrases: Sequence[str], share: NDArray[np.float64], best: int) -> int:
    """The longest phrase that holds phrase `best` on most of its pages."""
    holding = [i for i, phrase in enumerate(phrases) if f" {phrases[best]} " in f" {phrase} "]
    return max((i for i in holding if share[i] >= _WHOLE_PHRASE * share[best]), key=lambda i: phrases[i].count(" "))


def _varied(phrases: Sequence[str], order: Sequence[int]) -> list[int]:
    """`order`, less the phrases that bring no new word."""
    seen, kept = set(_JOINING), []
    for i in order:
        if not seen.issuperset(phrases[i].split()):
            seen.update(phrases[i].split())
            kept.append(i)
    return kept


def _form(counts: Counter[str]) -> str:
    commonest, uses = counts.most_common(1)[0]
    plural = max((f"{commonest}s", f"{commonest}es", f"{commonest[:-1]}ies"), key=counts.__getitem__)
    return plural if counts[plural] >= _PLURAL * (uses + counts[plural]) else commonest


def _cased(word: str, cases: Counter[str]) -> str:
    """Capitals are kept only where the word hardly occurs without them, as in a name or an acronym."""
    capitalized = max((word.capitalize(), word.upper()), key=cases.__getitem__)
    return capitalized if word not in STOP_WORDS and cases[capitalized] > 4 * cases[word] else word
