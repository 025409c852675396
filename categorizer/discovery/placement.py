"""Where a group belongs: under which parents, or in which category that is there already."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import filterfalse

import numpy as np

from categorizer.discovery.coverage import leaves_of
from categorizer.discovery.group import Group
from categorizer.discovery.hierarchy import Rows, membership
from categorizer.discovery.proposal import FiledPage, Neighbour
from categorizer.discovery.terms import Terms
from taxonomy.graph import ROOT, Taxonomy

_PAGES_READ = 300  # of a group or a category
_NEAREST = 5
_NEIGHBOURS_SAY = 5.0  # against 1 for the candidates of all the pages
_SECOND_PARENT = 0.4  # of the first parent's votes
_DESCEND = 0.55  # of a category's votes, which one child must hold to be the parent instead
_SHARE_OF_PAIR = 0.4  # the same, for each of two children
_MENTIONED = 0.85  # of a group's pages name a category that the group is part of...
_MENTIONED_ELSEWHERE = 0.15  # ...if few unrelated pages do: half of all computing pages say "software"
_OWN_WORD = 0.85  # of a group's pages have the word that makes it narrower than a category...
_OWN_WORD_ELSEWHERE = 0.3  # ...and few of that category's other pages do
_PROMINENT = 0.25  # a mention counts if it has this much of the weight of the group's top term...
_AKIN = 0.75  # ...and, for a leaf with pages, if those are nearly as like the group as any leaf's
_HEADLINE = 0.8  # with this much of that weight, the category's name is what the group would be called
_REPEATS = 0.9  # the likeness from which a group repeats a category that it does not name
_FILED = 0.7  # of a group's pages, for a leaf to be said to hold it already


class Placer:
    def __init__(self, taxonomy: Taxonomy, pages: Sequence[FiledPage], terms: Terms, taken: Sequence[Rows]) -> None:
        """`taken` are the groups that were found. Their pages do not count as any category's."""
        self._taxonomy, self._pages, self._terms = taxonomy, pages, terms
        grouped = {row for rows in taken for row in rows.tolist()}
        filed = defaultdict(list)
        for row, page in enumerate(pages):
            for leaf in () if row in grouped else leaves_of(taxonomy, page):
                filed[leaf].append(row)
        self.filed = {leaf: np.array(rows) for leaf, rows in sorted(filed.items())}
        read = [rows[:_PAGES_READ] for rows in self.filed.values()]
        self._centres = terms.centres(read)
        self._cues = {
            category.id: [terms.columns_of(text) for text in (category.name, *category.keywords)]
            for category in taxonomy
        }

    def nearest(self, rows: Rows) -> tuple[Neighbour, ...]:
        """The leaves whose pages are most like these."""
        cosines = (self._centres @ self._terms.centres([rows[:_PAGES_READ]]).T).toarray()[:, 0].tolist()
        ranked = sorted(zip(cosines, self.filed, strict=True), reverse=True)[:_NEAREST]
        return tuple(Neighbour(id_, round(cosine, 3)) for cosine, id_ in ranked if cosine > 0)

    def place(self, rows: Rows, score: float) -> Group | None:
        """None if the group only repeats the category that its pages are filed under."""
        read = rows[:_PAGES_READ]
        nearest = self.nearest(rows)
        named, voted = self._named(read, nearest), self._voted(read, nearest)
        leaves = Counter(leaf for row in read for leaf in leaves_of(self._taxonomy, self._pages[row]))
        holders = {leaf for leaf, count in leaves.items() if count >= _FILED * len(read)}
        is_leaf = self._taxonomy.is_leaf
        twins = [id_ for id_, weight in named.items() if weight >= _HEADLINE and is_leaf(id_) and len(named) == 1]
        twins += [neighbour.id for neighbour in nearest[:1] if self._likeness(read, neighbour.id) >= _REPEATS]
        for id_ in twins:
            if not self._is_narrower(read, id_):
                others = tuple(parent for parent in voted if self._is_another_branch(read, id_, parent))
                return None if id_ in holders and not others else Group(rows, "extend", others, score, extends=id_)
        above = [id_ for id_ in named if is_leaf(id_) and (self._is_narrower(read, id_) or named[id_] >= _HEADLINE)]
        above = above or [*filterfalse(is_leaf, named), *voted]
        parents = tuple(self._taxonomy.most_specific(dict.fromkeys(above))[:2])
        return Group(rows, "split" if len(parents) == 1 and parents[0] in holders else "new", parents, score)

    def _likeness(self, rows: Rows, leaf: str) -> float:
        """How alike the group's pages are to the leaf's, where 1 is as alike as each are among themselves."""
        groups = rows, self.filed[leaf][:_PAGES_READ]
        sums, sizes = membership(groups, len(self._pages)) @ self._terms.vectors, np.array(list(map(len, groups)))
        products = (sums @ sums.T).toarray()
        within = (products.diagonal() - sizes) / np.maximum(sizes * (sizes - 1), 1)
        return float(products[0, 1] / sizes.prod() / np.sqrt(within.prod())) if within.min() > 1e-3 else 0

    def _voted(self, rows: Rows, nearest: Sequence[Neighbour]) -> list[str]:
        """Pages vote for where their match stopped, and for the parents of the leaves that they resemble."""
        taxonomy = self._taxonomy
        votes: dict[str, float] = defaultdict(float)

        def vote(id_: str, weight: float) -> None:
            if id_ in taxonomy:
                for parent in (taxonomy[id_].parents or (ROOT,)) if taxonomy.is_leaf(id_) else (id_,):
                    votes[parent] += weight
            elif id_ == ROOT:
                votes[ROOT] += weight

        for page in (self._pages[row] for row in rows):
            for id_ in page.negative_of:
                vote(id_, (0.1 if id_ == ROOT else 0.5) / len(rows))
            for id_, score in page.candidates:
                vote(id_, score / len(rows))
        for neighbour in nearest:  # any two sets of pages share everyday words
            vote(neighbour.id, _NEIGHBOURS_SAY * (neighbour.similarity - nearest[-1].similarity) * neighbour.similarity)
        return _elect(taxonomy, votes)

    def _named(self, rows: Rows, nearest: Sequence[Neighbour]) -> dict[str, float]:
        """The most specific categories that most of the pages name, by the name itself or by two keywords.

        Each has the weight of its best cue among the group's terms, where the top term has 1.
        """
        centre = self._terms.vectors[rows].sum(axis=0)
        akin = {neighbour.id for neighbour in nearest if neighbour.similarity >= _AKIN * nearest[0].similarity}
        presence = self._terms.vectors[rows].sign().tocsc()
        counts = self._terms.counts(rows)
        weights = {}
        for id_, (name, *keywords) in self._cues.items():
            inside = len(rows) + sum(len(self.filed.get(i, ())) for i in (id_, *self._taxonomy.descendants(id_)))
            mentions = np.zeros(len(rows))
            for cue, weight in ((name, 2), *((keyword, 1) for keyword in keywords)):
                if cue and counts[cue].all() and self._is_telling(cue, inside):
                    mentions += weight * (presence[:, cue].sum(axis=1) == len(cue))
            if np.mean(mentions >= 2) >= _MENTIONED:
                weight = max(centre[cue].min() for cue in (name, *keywords) if cue) / centre.max()
                if weight >= _PROMINENT and (id_ in akin or id_ not in self.filed):
                    weights[id_] = weight
        return {id_: weights[id_] for id_ in self._taxonomy.most_specific(sorted(weights, key=lambda i: -weights[i]))}

    def _is_telling(self, cue: list[int], inside: int) -> bool:
        return self._terms.frequency[cue].min() - inside <= _MENTIONED_ELSEWHERE * (len(self._pages) - inside)

    def _is_narrower(self, rows: Rows, id_: str) -> bool:
        """Whether nearly all the pages have a word that is not the category's, as "Woods" is not Golf's."""
        terms = self._terms
        counts = terms.counts(rows)
        elsewhere = _OWN_WORD_ELSEWHERE * (len(self._pages) - len(rows))
        own = (counts >= _OWN_WORD * len(rows)) & (terms.frequency - counts <= elsewhere)
        if id_ in self.filed:
            theirs = self.filed[id_][:_PAGES_READ]
            own &= terms.counts(theirs) <= _OWN_WORD_ELSEWHERE * len(theirs)
        own[[column for cue in self._cues[id_] for column in cue]] = False
        return bool(own.any())

    def _is_another_branch(self, rows: Rows, id_: str, parent: str) -> bool:
        """Whether most of the pages stopped at `parent`, which is neither above nor below the category."""
        related = parent == id_ or parent in self._taxonomy.ancestors(id_) or id_ in self._taxonomy.ancestors(parent)
        return not related and 2 * sum(parent in self._pages[row].negative_of for row in rows) >= len(rows)


def _elect(taxonomy: Taxonomy, votes: dict[str, float]) -> list[str]:
    """One parent or two, or none for a top category. A vote for a category is also one for its ancestors."""
    totals: dict[str, float] = defaultdict(float)
    for id_, weight in votes.items():
        for holder in (id_, *(taxonomy.ancestors(id_) if id_ != ROOT else ())):
            totals[holder] += weight
    ranked = sorted(taxonomy.children(ROOT), key=lambda id_: -totals[id_])[:2]
    if not ranked or totals[ranked[0]] <= totals[ROOT]:
        return []
    parents = []
    for id_ in [top for top in ranked if totals[top] >= _SECOND_PARENT * totals[ranked[0]]]:
        while below := [child for child in taxonomy.children(id_) if totals[child] >= _DESCEND * totals[id_]]:
            id_ = max(below, key=totals.__getitem__)
        pair = [child for child in taxonomy.children(id_) if totals[child] >= _SHARE_OF_PAIR * totals[id_]]
        parents += pair if len(pair) == 2 else [id_]
    return list(dict.fromkeys(parents))[:2]
