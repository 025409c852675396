"""The `link-rules` method: what a link's features are, and how its rules are learned and applied."""

from collections.abc import Sequence
from functools import reduce
from operator import add
from typing import Annotated

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from categorizer.document import Document
from categorizer.methods.link_rules.ripper import Ripper
from categorizer.methods.link_rules.voting import Scheme, combine
from categorizer.methods.per_category import Count, PerCategoryModel, PositiveFraction
from categorizer.methods.weights import weight_matrix, weightiest_first
from categorizer.model import Corpus, Reason, Scores
from categorizer.phrases import PhraseIndex, find_phrases
from categorizer.text import words
from taxonomy.errors import UserError
from taxonomy.graph import Taxonomy

TIE_BREAK = 1e-4  # the most that a category's size adds to its score: larger ones win ties, as in the paper


class LinkRulesOptions(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    anchor: bool = True
    headings: bool = True
    paragraph: bool = True
    full_text: bool = False  # the paper's baseline: the page's own words as its one example, in place of its links
    voting: Scheme = "weight"  # under the paper's favourite, "max", one stray link is enough for a label
    optimizations: Annotated[int, msgspec.Meta(ge=0, le=10)] = 2
    surplus_bits: Count = 64
    min_pages: Count = 2  # a word seen for one page only is its name, and a rule on it fits no other page
    threshold: PositiveFraction = 0.5

    @property
    def fields(self) -> list[str]:
        chosen = {"anchor": self.anchor, "headings": self.headings, "paragraph": self.paragraph}
        return ["text"] if self.full_text else [field for field in chosen if chosen[field]]


class Rule(msgspec.Struct, array_like=True, frozen=True):
    conditions: tuple[tuple[str, str], ...]  # (field, word)
    confidence: float

    @property
    def reason(self) -> Reason:
        fields = "+".join(dict.fromkeys(field for field, _ in self.conditions))
        return Reason(" and ".join(f'"{word}" in {field}' for field, word in self.conditions), fields, self.confidence)


class RuleSet(msgspec.Struct, frozen=True):
    rules: list[Rule]
    pages: int  # the category's examples
    uncovered: int  # their links that no rule covers: the category with most of them has the default rule


class LinkRules(PerCategoryModel[RuleSet]):
    """A category has rules for the examples filed in it, and shares in the votes of the categories below it."""

    method = "link-rules"
    Options = LinkRulesOptions
    PartType = RuleSet

    def score(self, documents: Sequence[Document]) -> Scores:
        return self.vote(documents, self.options.voting)

    def vote(self, documents: Sequence[Document], scheme: Scheme) -> Scores:
        """`score` under any scheme: the rules do not depend on it."""
        scores = np.zeros((len(documents), len(self.categories)), np.float32)
        links, rules, starts = self._firings(documents)
        bounds = np.searchsorted(links, starts)
        for row in range(len(documents) if self.categories else 0):
            span = slice(bounds[row], bounds[row + 1])
            confidence = np.zeros((starts[row + 1] - starts[row], len(self.categories)), np.float32)
            places = links[span] - starts[row], self._rule_category[rules[span]]
            np.maximum.at(confidence, places, self._rule_confidence[rules[span]])
            scores[row] = combine(scheme, confidence, self._below, self._sizes, self._default)
        return np.minimum(scores + TIE_BREAK * self._priors, 1)

    def explain(self, document: Document, category: str) -> list[Reason]:
        columns = self._below[[self.categories.index(category)]].indices
        fired = np.unique(self._firings([document])[1])
        return weightiest_first(self._rules[rule].reason for rule in fired if self._rule_category[rule] in columns)

    def template(self, category: str, limit: int = 50) -> list[Reason]:
        columns = self._below[[self.categories.index(category)]].indices
        rules = np.flatnonzero(np.isin(self._rule_category, columns))
        return weightiest_first(self._rules[rule].reason for rule in rules)[:limit]

    @classmethod
    def _prepare(cls, taxonomy: Taxonomy, corpus: Corpus, options: LinkRulesOptions) -> None:
        if not options.fields:
            raise UserError("link-rules needs one of the options anchor, headings, paragraph and full_text")
        cls._require_examples(corpus)
        if not options.full_text and not any(example.document.inbound for example in corpus.examples):
            raise UserError(
                "link-rules learns from inbound links, and no example has any; "
                "crawl the pages that link to them, or pass --option full_text=true"
            )

    @classmethod
    def _learn(
        cls, ids: list[str], taxonomy: Taxonomy, corpus: Corpus, options: LinkRulesOptions, common: None
    ) -> list[RuleSet]:
        documents = [example.document for example in corpus.examples]
        page_of = np.repeat(np.arange(len(documents)), _link_counts(documents, options))
        found = {field: find_phrases(_field_words(documents, field), longest=1) for field in options.fields}
        features = [(field, word) for field in found for word in found[field][0]]
        by_link = hstack([presence for _, presence in found.values()], format="csr")
        links_of = csr_array(
            (np.ones(len(page_of)), (page_of, np.arange(len(page_of)))), shape=(len(documents), len(page_of))
        )
        by_page, by_feature = (links_of @ by_link).sign(), by_link.tocsc()

        filed = [np.array([id_ in example.categories for example in corpus.examples], bool) for id_ in ids]
        learned, covered = [], np.zeros(len(page_of), bool)
        for pages in filed:
            rules: list[Rule] = []
            learned.append(rules)
            if not (positive := pages[page_of]).any():
                continue
            least = min(options.min_pages, len(np.unique(page_of[positive])))
            columns = np.flatnonzero(by_page[pages].sum(axis=0) >= least)
            ripper = Ripper(by_feature[:, columns], positive, options.optimizations, options.surplus_bits)
            for conditions in ripper.learn():
                rows = ripper.covered(conditions)
                laplace = (np.count_nonzero(rows & positive) + 1) / (np.count_nonzero(rows) + 2)
                rules.append(Rule(tuple(features[columns[i]] for i in conditions), float(laplace)))
                covered |= rows
        return [
            RuleSet(rules, int(pages.sum()), int((pages[page_of] & ~covered).sum()))
            for rules, pages in zip(learned, filed, strict=True)
        ]

    def _compile(self) -> None:
        rule_sets = [self._corrected_rules(id_) for id_ in self.categories]
        self._rules = [rule for rules in rule_sets for rule in rules]
        self._rule_category = np.repeat(np.arange(len(rule_sets)), [len(rules) for rules in rule_sets])
        self._rule_confidence = np.array([rule.confidence for rule in self._rules], np.float32)
        self._rule_length = np.array([len(rule.conditions) for rule in self._rules])
        self._conditions = {}
        for field in self.options.fields:
            terms, matrix = weight_matrix([{w: 1 for f, w in rule.conditions if f == field} for rule in self._rules])
            self._conditions[field] = PhraseIndex(terms), matrix

        self._below = _subtrees(self.taxonomy)
        self._sizes = np.array([part.pages for part in self.parts.values()], np.float32)
        self._priors = self._below @ self._sizes / max(self._sizes.sum(), 1)
        self._default = int(np.argmax([part.uncovered for part in self.parts.values()] or [0]))

    def _corrected_rules(self, id_: str) -> list[Rule]:
        """A curator's word of positive weight is a rule of that confidence. Any other removes the rules that use it."""
        rules = self.parts[id_].rules
        for term, weight in self.taxonomy[id_].terms.items():
            if not (parts := dict.fromkeys(words(term))):
                continue
            if weight > 0:
                rules = [*rules, *(Rule(tuple((field, w) for w in parts), weight) for field in self.options.fields)]
            else:
                rules = [rule for rule in rules if not parts.keys() <= {word for _, word in rule.conditions}]
        return rules

    def _firings(self, documents: Sequence[Document]) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
        """Each link with each rule that covers it, in order of link, and where each document's links start."""
        by_field = (
            index.presence(_field_words(documents, field)) @ conditions
            for field, (index, conditions) in self._conditions.items()
        )
        met = reduce(add, by_field).tocoo()
        fired = met.data == self._rule_length[met.col]
        return met.row[fired], met.col[fired], np.cumsum([0, *_link_counts(documents, self.options)])


def _subtrees(taxonomy: Taxonomy) -> csr_array:
    """(categories, categories): 1 where the column is the row or lies under it."""
    place = {id_: column for column, id_ in enumerate(taxonomy.ids)}
    pairs = np.array([(place[top], place[id_]) for id_ in place for top in (id_, *taxonomy.ancestors(id_))], int)
    rows, columns = pairs.reshape(-1, 2).T
    return csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=(len(place), len(place)))


def _link_counts(documents: Sequence[Document], options: LinkRulesOptions) -> list[int]:
    return [1 if options.full_text else len(document.inbound) for document in documents]


def _field_words(documents: Sequence[Document], field: str) -> list[list[str]]:
    if field == "text":
        return [words(f"{document.title}\n{document.text}") for document in documents]
    return [words(getattr(link, field)) for document in documents for link in document.inbound]
