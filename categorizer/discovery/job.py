"""One run of discovery: choose and clean the pages, find groups, describe them, and give them their ids."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from categorizer.discovery import communities, lee_shin
from categorizer.discovery.group import Group
from categorizer.discovery.identity import with_ids
from categorizer.discovery.layout import flat_map
from categorizer.discovery.naming import Namer, Names
from categorizer.discovery.placement import Placer
from categorizer.discovery.proposal import MIN_PAGES, Discovery, FiledPage, Proposal
from categorizer.discovery.space import is_understood
from categorizer.discovery.terms import Terms, read_terms
from categorizer.discovery.usable import usable_pages
from taxonomy.graph import ROOT, Taxonomy

if TYPE_CHECKING:
    from categorizer.encoder import Encoder

MAX_PROPOSALS = 200  # open ones, from one run

_SHOWN = 5  # typical pages, and borderline ones
_READ = 100  # pages of a group, and as many of its neighbours, to name it and to draw it
_BACKGROUND = 200  # pages on any subject, for a name to stand out from


def run(
    taxonomy: Taxonomy,
    given: Sequence[FiledPage],
    method: str,
    encoder: "Encoder | None",
    earlier: Sequence[Proposal],
    report: Callable[[str], None],
) -> Discovery:
    report(f"Reading {len(given):,} pages")
    pages = usable_pages(given)
    if len(pages) < MIN_PAGES:
        left = f", {len(pages)} without hubs, mirrors and empty pages" if len(pages) < len(given) else ""
        return Discovery([], f"too few pages: a proposal needs {MIN_PAGES}, and there are {len(given):,}{left}")
    terms = read_terms([page.document for page in pages])
    if not terms.vectors.nnz:
        return Discovery([], f"no two of the {len(pages):,} pages have a word in common")
    sample = [page.document for page in pages[: communities.SAMPLE_PAGES]]
    if encoder and not is_understood(sample, terms.vectors[: len(sample)], encoder):
        report("The encoder makes little of these pages, so their words alone are used")
        encoder = None
    if method == "lee-shin":
        groups = lee_shin.find_groups(taxonomy, pages)
    else:
        groups = communities.find_groups(taxonomy, pages, terms, encoder, report)
    if not groups:
        negatives = sum(bool(page.negative_of) for page in pages)
        return Discovery(
            [],
            f"no {MIN_PAGES} or more of the {len(pages):,} pages ({negatives:,} of them negative examples)"
            " share a subject that the taxonomy lacks",
        )

    decided = sum(proposal.state != "open" for proposal in earlier)
    groups = sorted(groups, key=lambda group: -group.score)[: MAX_PROPOSALS + decided]
    report(f"Naming {len(groups):,} groups")
    writer = _Writer(taxonomy, pages, terms, groups, encoder)
    proposals = with_ids([writer.proposal(group) for group in groups], earlier)[:MAX_PROPOSALS]
    return Discovery(proposals, "" if proposals else "every group that was found has been approved or rejected before")


class _Writer:
    def __init__(
        self,
        taxonomy: Taxonomy,
        pages: Sequence[FiledPage],
        terms: Terms,
        groups: Sequence[Group],
        encoder: "Encoder | None",
    ) -> None:
        self._taxonomy, self._pages, self._terms = taxonomy, pages, terms
        self._placer = Placer(taxonomy, pages, terms, [group.rows for group in groups if group.kind != "split"])
        self._namer = Namer(encoder)
        self._sample = terms.vectors[: communities.SAMPLE_PAGES]
        self._given: list[str] = []

    def proposal(self, group: Group) -> Proposal:
        own = np.sort(group.rows)[:_READ]
        others = np.setdiff1d(np.arange(self._sample.shape[0]), group.rows)
        closeness = self._sample @ self._terms.vectors[own].sum(axis=0)
        around = others[np.argsort(-closeness[others], kind="stable")[:_READ]]
        names, terms = self._names(group, own, np.union1d(around, others[:_BACKGROUND]))
        urls = tuple(self._pages[row].document.url for row in group.rows)
        return Proposal(
            id="",
            kind=group.kind,
            name=names[0],
            alternatives=tuple(names[1:]),
            parents=group.parents,
            extends=group.extends,
            terms=tuple(terms),
            pages=urls,
            typical=urls[:_SHOWN],
            borderline=urls[: -_SHOWN - 1 : -1],
            page_count=len(urls),
            site_count=len({self._pages[row].document.site for row in group.rows}),
            nearest=self._placer.nearest(group.rows),
            score=round(float(group.score), 3),
            map=flat_map(self._pages, self._terms.vectors, own, around),
        )

    def _names(self, group: Group, own: np.ndarray, others: np.ndarray) -> Names:
        if group.words:
            return Names([word.capitalize() for word in group.words[:_SHOWN]], list(group.words))
        taxonomy = self._taxonomy
        relatives = [id_ for parent in group.parents or (ROOT,) for id_ in taxonomy.children(parent)]
        relatives += [id_ for parent in group.parents for id_ in (parent, *taxonomy.ancestors(parent))]
        members, outsiders = ([self._pages[row].document for row in rows] for rows in (own, others))
        names, terms = self._namer.name(members, outsiders, [taxonomy[id_].name for id_ in relatives], self._given)
        if group.extends:
            return Names([taxonomy[group.extends].name, *names[:-1]], terms)
        self._given += names[:1]
        return Names(names or [f"Group of {len(group.rows)} pages"], terms)
