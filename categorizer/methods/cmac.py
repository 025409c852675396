"""A module of two-input CMACs (Albus, 1975) for each category: each pairs the category's keyword with one feature."""

from collections.abc import Sequence
from typing import Annotated

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from categorizer.document import Document
from categorizer.entropy import expected_entropy_loss, information_gain
from categorizer.methods.per_category import PerCategoryModel, PositiveFraction, membership
from categorizer.methods.terms import key_phrases, page_words, phrase_terms
from categorizer.methods.weights import corrected, strongest, weight_matrix, weightiest_first
from categorizer.model import Corpus, Reason, Scores
from categorizer.phrases import PhraseIndex, find_phrases
from categorizer.text import STOP_WORDS
from taxonomy.graph import Taxonomy

MODULES_AT_ONCE = 32  # learned side by side. More would save little time, and memory grows with them.


class CmacOptions(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    features: Annotated[int, msgspec.Meta(ge=1, le=4096)] = 128
    shared_features: bool = False  # one list for all modules, by the gain over all classes
    levels: Annotated[int, msgspec.Meta(ge=2, le=8)] = 2  # an input counts from 0 to levels - 1, so 2 is Boolean
    layers: Annotated[int, msgspec.Meta(ge=1, le=8)] = 3
    learning_rate: Annotated[float, msgspec.Meta(gt=0, lt=1)] = 0.1
    epochs: Annotated[int, msgspec.Meta(ge=1, le=1000)] = 10
    threshold: PositiveFraction = 0.5  # an output of 0.5, between the targets 0 and 1


class Module(msgspec.Struct, frozen=True):
    keywords: list[str]
    memory: dict[str, list[float]]  # feature -> the weights in its CMAC's hypercubes


def tiling(levels: int, layers: int) -> NDArray[np.intp]:
    """(keyword level, feature level, layer): the hypercube that covers that state.

    A block is `layers` elements wide, and each layer's blocks are shifted by one element more.
    """
    blocks = (np.arange(levels)[:, None] + np.arange(layers)) // layers
    side = blocks.max() + 1
    cubes = (np.arange(layers) * side + blocks[:, None]) * side + blocks[None, :]
    return np.unique(cubes, return_inverse=True)[1].reshape(cubes.shape)


class Cmac(PerCategoryModel[Module]):
    method = "cmac"
    Options = CmacOptions
    PartType = Module

    def score(self, documents: Sequence[Document]) -> Scores:
        outputs = np.maximum(self.outputs(documents), 0)
        return (outputs / (outputs + 0.5)).astype(np.float32)

    def outputs(self, documents: Sequence[Document]) -> NDArray[np.float32]:
        """(documents, categories): each module's sum over the CMACs whose feature is present."""
        keyword_levels, feature_levels = self._levels(documents)
        outputs = np.zeros(keyword_levels.shape, np.float32)
        for (keyword_level, feature_level), weights in self._weights.items():
            present = (feature_levels == feature_level).astype(np.float32)
            outputs += (present @ weights).toarray() * (keyword_levels == keyword_level)
        return outputs

    def explain(self, document: Document, category: str) -> list[Reason]:
        keyword_levels, feature_levels = self._levels([document])
        keyword_level = keyword_levels[0, self.categories.index(category)]
        tables = {level: self._table(category, keyword_level, level) for level in range(1, self.options.levels)}
        found = zip((self._features.phrases[i] for i in feature_levels.indices), feature_levels.data, strict=True)
        field = _field(keyword_level)
        return weightiest_first(Reason(word, field, tables[n][word]) for word, n in found if word in tables[n])

    def template(self, category: str, limit: int = 50) -> list[Reason]:
        return weightiest_first(
            Reason(feature, _field(keyword_level), output)
            for keyword_level in (0, 1)
            for feature, output in self._table(category, keyword_level, 1).items()
        )[:limit]

    @classmethod
    def _prepare(cls, taxonomy: Taxonomy, corpus: Corpus, options: CmacOptions) -> None:
        cls._require_examples(corpus)

    @classmethod
    def _learn(
        cls, ids: list[str], taxonomy: Taxonomy, corpus: Corpus, options: CmacOptions, common: None
    ) -> list[Module]:
        pages = [page_words(example.document) for example in corpus.examples]
        member = membership(corpus.examples, ids, taxonomy)
        features = _select_features(pages, member, corpus, options)
        keywords = [key_phrases(taxonomy[id_]) for id_ in ids]
        keyword_levels = _Keywords(keywords).levels(pages, options.levels)
        vocabulary = {word: i for i, word in enumerate(dict.fromkeys(word for chosen in features for word in chosen))}
        levels = _capped(PhraseIndex(vocabulary).counts(pages), options.levels).tocsc()

        modules = []
        for start in range(0, len(ids), MODULES_AT_ONCE):
            group = slice(start, start + MODULES_AT_ONCE)
            inputs = levels[:, [vocabulary[word] for chosen in features[group] for word in chosen]].tocsr()
            module_of = np.repeat(np.arange(len(features[group])), [len(chosen) for chosen in features[group]])
            memory = iter(train(inputs, module_of, keyword_levels[:, group], member[:, group], options).round(5))
            for own_keywords, chosen in zip(keywords[group], features[group], strict=True):
                modules.append(Module(own_keywords, {word: next(memory).tolist() for word in chosen}))
        return modules

    def _compile(self) -> None:
        """A CMAC has few states, so its output for each is looked up once, here."""
        self._tiling = tiling(self.options.levels, self.options.layers)
        self._keywords = _Keywords([module.keywords for module in self.parts.values()])
        states = [
            (keyword, feature) for keyword in range(self.options.levels) for feature in range(1, self.options.levels)
        ]
        features, weights = weight_matrix([self._table(id_, *state) for state in states for id_ in self.categories])
        self._features, width = PhraseIndex(features), len(self.categories)
        self._weights = {state: weights[:, i * width : (i + 1) * width] for i, state in enumerate(states)}

    def _table(self, id_: str, keyword_level: int, feature_level: int) -> dict[str, float]:
        """The output of each of a module's CMACs in one state."""
        cubes = self._tiling[keyword_level, feature_level].tolist()
        learned = {word: sum(weights[cube] for cube in cubes) for word, weights in self.parts[id_].memory.items()}
        return corrected(learned, phrase_terms(self.taxonomy[id_]))

    def _levels(self, documents: Sequence[Document]) -> tuple[NDArray[np.intp], csr_array]:
        pages, levels = [page_words(document) for document in documents], self.options.levels
        return self._keywords.levels(pages, levels), _capped(self._features.counts(pages), levels)


def train(
    levels: csr_array,
    module_of: NDArray[np.intp],
    keyword_levels: NDArray[np.intp],
    targets: NDArray[np.bool_],
    options: CmacOptions,
) -> NDArray[np.float64]:
    """(CMACs, hypercubes), by the paper's rule: each covered cube gains alpha * error / (features present * layers).

    `levels` is (examples, CMACs), and `module_of` gives each CMAC's column in `keyword_levels` and `targets`.
    """
    cubes = tiling(options.levels, options.layers)
    size, modules = int(cubes.max()) + 1, targets.shape[1]
    steps = []
    for row, target in enumerate(targets):
        span = slice(*levels.indptr[row : row + 2])
        cmacs = levels.indices[span].astype(np.intp)
        covered = cmacs[:, None] * size + cubes[keyword_levels[row, module_of[cmacs]], levels.data[span]]
        owners = np.repeat(module_of[cmacs], options.layers)
        rates = options.learning_rate / np.maximum(np.bincount(owners, minlength=modules), 1)
        steps.append((covered.ravel().astype(np.int32), owners.astype(np.int16), rates, target))

    memory, random = np.zeros(len(module_of) * size), np.random.default_rng(0)
    for _ in range(options.epochs):
        for row in random.permutation(len(steps)):
            covered, owners, rates, target = steps[row]
            weights = memory[covered]
            memory[covered] = weights + (rates * (target - np.bincount(owners, weights, modules)))[owners]
    return memory.reshape(-1, size)


class _Keywords:
    """The first input of each module: how often the page has any of the category's keywords."""

    def __init__(self, keywords: Sequence[list[str]]) -> None:
        phrases, self._modules = weight_matrix([dict.fromkeys(own, 1) for own in keywords])
        self._index = PhraseIndex(phrases)

    def levels(self, pages: Sequence[list[str]], levels: int) -> NDArray[np.intp]:
        return _capped(self._index.counts(pages) @ self._modules, levels).toarray()


def _select_features(
    pages: list[list[str]], member: NDArray[np.bool_], corpus: Corpus, options: CmacOptions
) -> list[list[str]]:
    content = [list(set(page) - STOP_WORDS) for page in pages]
    words, presence = find_phrases(content, longest=1, min_documents=1)
    if options.shared_features:
        _, classes = weight_matrix([dict.fromkeys(sorted(e.categories) or [""], 1) for e in corpus.examples])
        shared = information_gain(presence, (classes / classes.sum(axis=0)).T.toarray())
        gains = (shared * positive.any() for positive in member.T)
    else:
        gains = (expected_entropy_loss(presence, positive) for positive in member.T)
    return [[words[i] for i in strongest(gain, options.features)] for gain in gains]


def _capped(counts: csr_array, levels: int) -> csr_array:
    return counts.minimum(levels - 1).astype(np.intp)


def _field(keyword_level: int) -> str:
    return "text with keyword" if keyword_level else "text"
