"""Name a group by the phrases that best tell its pages from others, as Glover et al. (2002) name clusters."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from categorizer.discovery.wording import JOINING, Reader, Reading, Usage
from categorizer.document import Document
from categorizer.entropy import expected_entropy_loss
from categorizer.phrases import PhraseIndex, find_phrases

if TYPE_CHECKING:
    from categorizer.encoder import Encoder

_CANDIDATES = 60
_NAMES = 5
_TERMS = 12
_ENCODED_PAGES = 30
_MEANING = 2.0  # the power of the encoder's cosine between a phrase and the pages, by which its loss is multiplied
_STYLE = 0.7  # the weight, beside the pages, of the names of the categories that it will stand among
_REPETITION = 0.25  # the same for its number of uses: pages come back to the word for their subject
_SET_PHRASE_USES = 3  # in distinct sentences...
_SET_PHRASE_SHARE = 0.15  # ...and this share of the uses of its rarest word, for words in a row to be a phrase
_WHOLE_PHRASE = 0.55  # of a word's uses are in one phrase, which then stands for it: "Tiger Woods", not "Tiger"
_MODIFIER_ENDINGS = ("al", "ic", "ous", "ive", "ar", "ian", "ish")
_FINAL = 0.3  # a word with such an ending that ends fewer phrases than this is an adjective
_TRANSITIVE = 0.2  # a word that comes before an article so often is a verb
_NO_NOUN = 0.2  # what is left of its worth


class Names(NamedTuple):
    names: list[str]  # best first
    terms: list[str]


class Namer:
    def __init__(self, encoder: "Encoder | None") -> None:
        self._encoder = encoder
        self._reader = Reader()

    def name(
        self, members: Sequence[Document], others: Sequence[Document], near: Sequence[str], taken: Sequence[str] = ()
    ) -> Names:
        """A name should be like those of the categories `near` the group, but none of them, and none that is `taken`.

        Both lists are empty if the members share no phrase.
        """
        worth = _entropy_loss(list(map(self._reader.read, members)), list(map(self._reader.read, others)))
        usage = self._reader.usage(members, worth)
        phrases = [phrase for phrase in worth if phrase in usage and _is_set_phrase(phrase, usage)]
        meanings = self._meaning(members, near, [usage[phrase].spelling for phrase in phrases])
        for phrase, meaning in zip(phrases, meanings, strict=True):
            worth[phrase] *= meaning * usage[phrase].uses ** _REPETITION * (1 if _is_noun(usage[phrase]) else _NO_NOUN)
        ranked = list(dict.fromkeys(_whole(p, phrases, usage) for p in sorted(phrases, key=lambda p: -worth[p])))
        used = {" ".join(filter(None, self._reader.stemmed(name))) for name in (*near, *taken)}
        names = [usage[phrase].spelling for phrase in sorted(ranked, key=used.__contains__)[:_NAMES]]
        terms = [usage[phrase].spelling for phrase in _varied(ranked)[:_TERMS]]
        return Names([name[0].upper() + name[1:] for name in names], terms)

    def _meaning(self, members: Sequence[Document], near: Sequence[str], phrases: Sequence[str]) -> list[float]:
        if self._encoder is None:
            return [1.0] * len(phrases)
        centre = self._encoder.encode_documents(members[:_ENCODED_PAGES]).mean(axis=0)
        if near:
            centre += _STYLE * self._encoder.encode(near[:_ENCODED_PAGES]).mean(axis=0)
        return (np.maximum(self._encoder.encode(phrases) @ centre, 0.01) ** _MEANING).tolist()


def _entropy_loss(members: list[Reading], others: list[Reading]) -> dict[str, float]:
    """The best phrases, by their loss over the leads plus their loss over the whole pages."""
    found, _ = find_phrases([reading.whole for reading in members], min_documents=max(2, len(members) // 12))
    index = PhraseIndex(p for p in found if JOINING.isdisjoint((p.partition(" ")[0], p.rpartition(" ")[2])))
    if not len(index):
        return {}
    readings = members + others + [Reading([], [])] * (len(members) - len(others))  # the group may be all there is
    positive = np.arange(len(readings)) < len(members)
    loss = np.zeros(len(index))
    for view in zip(*readings, strict=True):
        presence = index.presence(view)
        loss += expected_entropy_loss(presence, positive) * (presence[: len(members)].mean(0) > presence.mean(0))
    return {index.phrases[i]: float(loss[i]) for i in np.argsort(-loss, kind="stable")[:_CANDIDATES] if loss[i]}


def _is_set_phrase(phrase: str, usage: Mapping[str, Usage]) -> bool:
    rarest = min(usage[word].uses for word in phrase.split())
    return " " not in phrase or usage[phrase].uses >= max(_SET_PHRASE_USES, _SET_PHRASE_SHARE * rarest)


def _is_noun(usage: Usage) -> bool:
    """A guess that needs no tagger, and errs only on English."""
    word = usage.spelling.rpartition(" ")[2].lower()
    inflected = len(word) > 5 and word.endswith(("ed", "ly")) and not word.endswith(("eed", "fly", "bly", "mily"))
    modifier = word.endswith(_MODIFIER_ENDINGS) and usage.final < _FINAL
    return not inflected and not modifier and usage.transitive < _TRANSITIVE


def _whole(part: str, phrases: Sequence[str], usage: Mapping[str, Usage]) -> str:
    """The longest phrase that `part` is mostly used in."""
    holding = [p for p in phrases if f" {part} " in f" {p} " and usage[p].uses >= _WHOLE_PHRASE * usage[part].uses]
    return max(holding, key=lambda phrase: phrase.count(" "))


def _varied(phrases: Sequence[str]) -> list[str]:
    """`phrases`, less those that bring no new word."""
    seen, kept = set(JOINING), []
    for phrase in phrases:
        if not seen.issuperset(phrase.split()):
            seen.update(phrase.split())
            kept.append(phrase)
    return kept
