"""RIPPER (Cohen, "Fast Effective Rule Induction", 1995) for one class against the rest, over set-valued features."""

from collections.abc import Sequence
from math import lgamma, log, log2

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

Conditions = tuple[int, ...]  # the columns that a row must all have
Rows = NDArray[np.bool_]

FOLDS = 6  # two of them prune and four grow: Cohen's split of one third to two


class Ripper:
    """Learns rules for the `positive` rows of `presence`, a (rows, features) matrix of 0 and 1.

    `surplus_bits` is how far the description length may pass its least value before no more rules are added.
    """

    def __init__(self, presence: csc_array, positive: Rows, optimizations: int = 2, surplus_bits: float = 64) -> None:
        self._by_column, self._by_row = presence, presence.tocsr()
        self._positive, self._negative = positive, ~positive
        self._optimizations, self._surplus_bits = optimizations, surplus_bits
        self._random = np.random.default_rng(0)
        # Negatives are many, so their features are counted once, by fold, and each split draws whole folds.
        self._fold = self._random.permutation(len(positive)) % FOLDS
        in_fold = (self._fold[:, None] == np.arange(FOLDS)) & self._negative[:, None]
        self._negatives_by_fold = presence.T @ in_fold.astype(np.float32)
        self._folds = in_fold.T.copy()

    def learn(self) -> list[Conditions]:
        rules = self._add_rules([])
        for _ in range(self._optimizations):
            rules = self._add_rules(self._optimize(rules))
        return rules

    def covered(self, rule: Conditions) -> Rows:
        rows = self._having(rule[0])
        for feature in rule[1:]:
            rows &= self._having(feature)
        return rows

    def _add_rules(self, rules: Sequence[Conditions]) -> list[Conditions]:
        """IREP*: cover the positives that `rules` leave, then drop the rules that do not pay for their length."""
        rules, covered = list(rules), self._times_covered(rules) > 0
        rule_bits = sum(map(self._rule_bits, rules))
        least = rule_bits + self._exception_bits(covered)
        while True:
            growing, pruning, negatives = self._split(covered)
            grown = self._grow((), growing, negatives)
            if not grown:
                break
            positives, errors = self._prefix_counts(grown, pruning)
            rule = _best_prefix(grown, (positives - errors) / np.maximum(positives + errors, 1))
            gained = self.covered(rule) & ~covered
            if 2 * np.count_nonzero(gained & self._positive) <= np.count_nonzero(gained):
                break
            rules.append(rule)
            covered |= gained
            rule_bits += self._rule_bits(rule)
            bits = rule_bits + self._exception_bits(covered)
            least = min(least, bits)
            if bits > least + self._surplus_bits:
                break
        return self._compress(rules)

    def _compress(self, rules: list[Conditions]) -> list[Conditions]:
        times, kept = self._times_covered(rules), []
        for rule in reversed(rules):
            without = times - self.covered(rule)
            if self._exception_bits(without > 0) < self._rule_bits(rule) + self._exception_bits(times > 0):
                times = without
            else:
                kept.append(rule)
        return kept[::-1]

    def _optimize(self, rules: list[Conditions]) -> list[Conditions]:
        """Set each rule against a replacement and a revision, both pruned for the errors of the whole rule set."""
        times, chosen = self._times_covered(rules), []
        for rule in rules:
            times -= self.covered(rule)
            others = times > 0
            growing, pruning, negatives = self._split(others)
            variants = [rule]
            for grown in (self._grow((), growing, negatives), self._grow(rule, growing, negatives)):
                if grown:
                    positives, errors = self._prefix_counts(grown, pruning)
                    variants.append(_best_prefix(grown, positives - errors))
            bits = [self._rule_bits(v) + self._exception_bits(others | self.covered(v)) for v in variants]
            chosen.append(variants[int(np.argmin(bits))])
            times += self.covered(chosen[-1])
        return chosen

    def _split(self, covered: Rows) -> tuple[Rows, Rows, NDArray[np.float64]]:
        """The rows not yet covered, as growing and pruning rows, and each feature's count in the growing negatives."""
        folds = self._random.permutation(FOLDS)[FOLDS // 3 :]
        growing = self._folds[folds].any(axis=0)
        negatives = self._negatives_by_fold[:, folds].sum(axis=1) - self._counts(np.flatnonzero(growing & covered))
        positives = self._random.permutation(np.flatnonzero(self._positive & ~covered))
        growing[positives[len(positives) // 3 :]] = True
        return growing & ~covered, ~growing & ~covered, negatives

    def _grow(self, rule: Conditions, growing: Rows, all_negatives: NDArray[np.float64]) -> Conditions:
        """Add the condition of greatest FOIL gain, until the rule covers no negative or nothing gains."""
        rows = growing & self.covered(rule) if rule else growing
        while True:
            good, bad = np.flatnonzero(rows & self._positive), np.flatnonzero(rows & self._negative)
            if not len(good) or (rule and not len(bad)):
                return rule
            positives = self._counts(good)
            features = np.flatnonzero(positives)
            p, n = positives[features], (self._counts(bad) if rule else all_negatives)[features]
            gain = p * np.log2(p * (len(good) + len(bad)) / ((p + n) * len(good)))
            if not gain.any() or gain.max() <= 0:
                return rule
            rule = (*rule, int(features[gain.argmax()]))
            rows = rows & self._having(rule[-1])

    def _prefix_counts(self, rule: Conditions, rows: Rows) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The positives and the negatives among `rows` that the first 1, 2, ... conditions cover."""
        positives, negatives = [], []
        for feature in rule:
            rows = rows & self._having(feature)
            positives.append(np.count_nonzero(rows & self._positive))
            negatives.append(np.count_nonzero(rows) - positives[-1])
        return np.array(positives), np.array(negatives)

    def _rule_bits(self, rule: Conditions) -> float:
        """Cohen halves the bits that name the conditions, as features are redundant."""
        return (log2(len(rule) + 1) + _subset_bits(self._by_row.shape[1], len(rule))) / 2

    def _exception_bits(self, covered: Rows) -> float:
        """The bits that name the false positives among the covered rows, and the missed ones among the rest."""
        size, right = np.count_nonzero(covered), np.count_nonzero(covered & self._positive)
        missed = np.count_nonzero(self._positive) - right
        return _subset_bits(size, size - right) + _subset_bits(len(covered) - size, missed)

    def _times_covered(self, rules: Sequence[Conditions]) -> NDArray[np.int16]:
        times = np.zeros(len(self._positive), np.int16)
        for rule in rules:
            times += self.covered(rule)
        return times

    def _having(self, feature: int) -> Rows:
        rows = np.zeros(len(self._positive), bool)
        start, end = self._by_column.indptr[feature : feature + 2]
        rows[self._by_column.indices[start:end]] = True
        return rows

    def _counts(self, rows: NDArray[np.intp]) -> NDArray[np.intp]:
        selected: csr_array = self._by_row[rows]
        return np.bincount(selected.indices, minlength=selected.shape[1])


def _best_prefix(rule: Conditions, worth: NDArray[np.number]) -> Conditions:
    """Pruning deletes a final run of conditions. The shorter rule wins a tie."""
    return rule[: int(worth.argmax()) + 1]


def _subset_bits(size: int | np.integer, chosen: int | np.integer) -> float:
    return (lgamma(size + 1) - lgamma(chosen + 1) - lgamma(size - chosen + 1)) / log(2)
