"""How well labels agree with examples that the model had not seen."""

from collections import Counter
from collections.abc import Iterable, Sequence

import msgspec

from categorizer.label import Labelling
from taxonomy.graph import ROOT, Taxonomy

CONFUSIONS_KEPT = 20


class Counts(msgspec.Struct, frozen=True):
    """A page counts for a category when it is in that category or below it."""

    examples: int
    labelled: int
    right: int

    @property
    def precision(self) -> float:
        return self.right / max(self.labelled, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.examples, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.examples + self.labelled, 1)


class Confusion(msgspec.Struct, frozen=True):
    true: str  # ROOT for "none of these"
    given: str  # the best label, or ROOT for none
    pages: int


class Quality(msgspec.Struct, frozen=True):
    examples: int
    top1: float  # the share of examples with a category whose best candidate is one of theirs
    overall: Counts  # the categories' counts, summed: its `f1` is the hierarchical F1
    categories: dict[str, Counts]
    confusions: list[Confusion]  # commonest first

    @property
    def macro_f1(self) -> float:
        scores = [counts.f1 for counts in self.categories.values() if counts.examples]
        return sum(scores) / max(len(scores), 1)


def measure(taxonomy: Taxonomy, truths: Sequence[frozenset[str]], labellings: Sequence[Labelling]) -> Quality:
    """Compare each page's labelling with its true categories, which must be in the taxonomy."""
    true, given, right = Counter[str](), Counter[str](), Counter[str]()
    confused = Counter[tuple[str, str]]()
    first = 0
    for truth, labelling in zip(truths, labellings, strict=True):
        ids = [label.id for label in labelling.labels]
        expected, found = with_ancestors(taxonomy, truth), with_ancestors(taxonomy, ids)
        true.update(expected)
        given.update(found)
        right.update(expected & found)
        first += any(candidate.id in truth for candidate in labelling.candidates[:1])
        if (ids or truth) and truth.isdisjoint(ids):
            confused.update((id_, ids[0] if ids else ROOT) for id_ in sorted(truth) or [ROOT])
    return Quality(
        len(truths),
        first / max(sum(map(bool, truths)), 1),
        Counts(true.total(), given.total(), right.total()),
        {id_: Counts(true[id_], given[id_], right[id_]) for id_ in taxonomy.ids if true[id_] or given[id_]},
        [Confusion(*pair, pages) for pair, pages in confused.most_common(CONFUSIONS_KEPT)],
    )


def with_ancestors(taxonomy: Taxonomy, ids: Iterable[str]) -> set[str]:
    return {above for id_ in ids for above in (id_, *taxonomy.ancestors(id_))}
