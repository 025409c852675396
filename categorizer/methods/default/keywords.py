"""The part of a template that comes from what a curator wrote: names, keywords, descriptions and corrections."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from categorizer.methods.default.columns import Columns
from categorizer.methods.default.terms import Terms
from categorizer.methods.default.vectors import BLOCKS, Vectorizer
from categorizer.methods.default.vocabulary import STOP_KEYS, Floats, Vocabulary
from taxonomy.graph import Category, Taxonomy

# A word is worth about 0.05 in the vector of a long page that mentions it and 0.25 in that of a page about it, and a
# match takes a margin of 0.3. So a name must be the page's subject, or several keywords must be mentioned.
NAME, KEYWORD, DESCRIPTION = 1.8, 1.0, 0.25
WORD_OF_PHRASE = 0.3  # "ice" alone says little of ice hockey
INHERITED = 0.15  # and "hockey" says nothing that Hockey has not
KEYWORD_TRUST = 0.3  # what all these still count in a category that has pages to learn from
SHARING = 0.3  # the power by which a word weakens with the number of categories that claim it
_LIST_SEPARATOR = re.compile(r"\s(?:and|&|or)\s|[,/;()]", re.IGNORECASE)
# A term keeps only a number's length, so "4-11" says nothing and "Formula 1" does. A year keeps its century.
_NUMBER_KEYS = Terms(["0" * digits for digits in (1, 2, 3, 5, 6, 7, 8)]).keys

Weights = dict[int, float]  # by term key


class Keywords:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        texts = list(
            {text: None for category in taxonomy for text, _ in (*_written(category), *category.terms.items())}
        )
        terms = Terms(texts)
        content = ~np.isin(terms.keys, STOP_KEYS)
        phrases, firsts = terms.phrases(np.arange(len(terms.keys)))
        telling = content[firsts] & content[firsts + 1]
        content &= ~np.isin(terms.keys, _NUMBER_KEYS)
        telling &= content[firsts] | content[firsts + 1]
        self._words = self._by_text(texts, terms.keys[content], terms.owners[content])
        self._all_words = self._by_text(texts, terms.keys, terms.owners)
        self._phrases = self._by_text(texts, phrases[telling], terms.owners[firsts[telling]])
        self._terms, self._phrase_keys, self._firsts = terms, phrases[telling], firsts[telling]

    def added_to(self, vocabulary: Vocabulary) -> Vocabulary:
        terms = self._terms
        words = list(map(terms.spelling, range(len(terms.keys))))
        words += [f"{words[first]} {words[first + 1]}" for first in self._firsts.tolist()]
        return vocabulary.extended(np.append(terms.keys, self._phrase_keys), words, terms.keys[self._firsts])

    def templates(self, vectorizer: Vectorizer, columns: Columns, trust: Floats) -> csr_array:
        """(features, columns), each column scaled by its `trust`."""
        weights = self._weights()
        entries = [(key, column, w) for column, id_ in enumerate(columns.owners) for key, w in weights[id_].items()]
        rows = vectorizer.vocabulary.indices(np.array([entry[0] for entry in entries], np.uint64)) * len(BLOCKS)
        places = np.array([entry[1] for entry in entries], np.int32)
        values = np.array([entry[2] for entry in entries], np.float32) * trust[places] / vectorizer.page_share
        return csr_array((values, (rows, places)), shape=(vectorizer.width, len(columns)))

    def corrections(self, vocabulary: Vocabulary, columns: Columns, templates: csr_array) -> csr_array:
        """What to add to `templates` so that each term of `Category.terms` has its weight, and in no field apart."""
        changes: dict[tuple[int, int], float] = {}
        for category in (category for category in self._taxonomy if category.terms):
            for column in columns.owned_by(category.id):
                template = templates[:, [column]].toarray().reshape(-1, len(BLOCKS))
                strongest = max(template.max(initial=0), KEYWORD)
                for text, weight in category.terms.items():
                    keys = self._phrases[text] or self._words[text] or self._all_words[text]
                    for term in vocabulary.indices(np.array(keys, np.uint64)).tolist():
                        wanted = np.eye(len(BLOCKS))[0] * weight * strongest / len(keys)
                        changes |= {(term * len(BLOCKS) + b, column): d for b, d in enumerate(wanted - template[term])}
        rows, places = np.array(list(changes), np.int32).reshape(-1, 2).T
        return csr_array((np.array(list(changes.values()), np.float32), (rows, places)), shape=templates.shape)

    def _weights(self) -> dict[str, Weights]:
        own = {category.id: self._own_weights(category) for category in self._taxonomy}
        weights, claims = {}, defaultdict[int, float](float)
        for id_, terms in own.items():
            above = [own[ancestor] for ancestor in self._taxonomy.ancestors(id_)]
            inherited = {
                key for key in terms if any(theirs.get(key, 0) >= max(terms[key], KEYWORD) for theirs in above)
            }
            share = INHERITED if len(inherited) < len(terms) else 1  # a child that is named as its parent is
            weights[id_] = {key: weight * share if key in inherited else weight for key, weight in terms.items()}
            for key in terms.keys() - inherited:
                claims[key] += min(terms[key] / KEYWORD, 1)
        return {
            id_: {key: weight / max(claims[key], 1) ** SHARING for key, weight in terms.items()}
            for id_, terms in weights.items()
        }

    def _own_weights(self, category: Category) -> Weights:
        weights: Weights = {}
        for text, weight in _written(category):
            words, phrases = self._words[text], self._phrases[text]
            if weight == DESCRIPTION:
                shares = dict.fromkeys(words, 1.0)
            elif phrases:  # a phrase is seldom repeated in full, so it counts for more
                shares = dict.fromkeys(words, WORD_OF_PHRASE) | dict.fromkeys(phrases, 1.3 / len(phrases))
            else:
                shares = dict.fromkeys(words, max(len(words), 1) ** -0.7)
            for key, share in shares.items():
                weights[key] = max(weights.get(key, 0), weight * share)
        return weights

    @staticmethod
    def _by_text(texts: list[str], keys: np.ndarray, owners: np.ndarray) -> dict[str, list[int]]:
        grouped = defaultdict(list)
        for key, owner in zip(keys.tolist(), owners.tolist(), strict=True):
            grouped[texts[owner]].append(key)
        return grouped


def _written(category: Category) -> Iterator[tuple[str, float]]:
    """A name such as "Food and drink" lists subjects, any of which will do."""
    subjects = _LIST_SEPARATOR.split(category.name)
    yield from ((subject, NAME if len(subjects) == 1 else (NAME + KEYWORD) / 2) for subject in subjects)
    yield from ((keyword, KEYWORD) for keyword in category.keywords)
    yield category.description, DESCRIPTION
