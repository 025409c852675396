"""One run of discovery: choose and clean the pages, find groups, describe them, and give them their ids."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace
from xxhash import xxh3_64_intdigest

from categorizer.discovery.communities import find_groups
from categorizer.discovery.furniture import without_furniture
from categorizer.discovery.identity import with_ids
from categorizer.discovery.naming import ranked_phrases
from categorizer.discovery.proposal import MIN_PAGES, Discovery, FiledPage, Proposal
from categorizer.discovery.terms import term_vectors
from taxonomy.graph import Taxonomy

if TYPE_CHECKING:
    from categorizer.encoder import Encoder


def run(
    taxonomy: Taxonomy,
    pages: Sequence[FiledPage],
    method: str,
    encoder: "Encoder | None",
    earlier: Sequence[Proposal],
    report: Callable[[str], None],
) -> Discovery:
    pages = sorted((p for p in pages if not p.document.hub), key=lambda p: xxh3_64_intdigest(p.document.url.encode()))
    if len(pages) < MIN_PAGES:
        return Discovery([], f"too few pages: there are {len(pages)}, and a proposal needs {MIN_PAGES}")
    documents = without_furniture([page.document for page in pages])
    pages = [replace(page, document=document) for page, document in zip(pages, documents, strict=True)]
    found = []
    for group in sorted(find_groups(taxonomy, pages, term_vectors(documents), encoder, report), key=lambda g: -g.score):
        members, inside = [documents[row] for row in group.rows], set(group.rows.tolist())
        phrases = ranked_phrases(members[:100], [d for row, d in enumerate(documents[:300]) if row not in inside])
        urls = tuple(document.url for document in members)
        found.append(
            Proposal(
                id="",
                kind=group.kind,
                name=phrases[0].capitalize(),
                alternatives=tuple(phrase.capitalize() for phrase in phrases[1:5]),
                parents=group.parents,
                terms=tuple(phrases),
                pages=urls,
                typical=urls[:5],
                borderline=urls[-5:],
                page_count=len(urls),
                site_count=len({document.site for document in members}),
                score=group.score,
            )
        )
    proposals = with_ids(found, earlier)
    return Discovery(proposals, "" if proposals else "no group of pages stands apart from the present categories")
