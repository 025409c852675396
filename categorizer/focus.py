"""Which links to follow first when a crawl is after one category."""

from collections.abc import Sequence

import numpy as np

from categorizer.document import Document, LinkContext
from categorizer.labeller import BATCH, Labeller
from categorizer.model import Scores
from taxonomy.errors import UserError

# Chosen on 49 categories of schools, the benchmark's 20 among them. NEIGHBOURS is the mean of a source's anchors: a
# list that leads to the subject need not be about it.
SOURCE, ANCHOR, CONTEXT, NEIGHBOURS = 0.05, 0.3, 0.1, 0.55
NEARBY_CHARS = 100


def link_priorities(
    labeller: Labeller,
    category: str,
    sources: Sequence[Document],
    links: Sequence[Sequence[tuple[str, LinkContext]]],
) -> list[Scores]:
    """For each source, a priority from 0 to 1 for each of its (url, context) links. Higher is fetched sooner."""
    model, current = labeller.model, labeller.taxonomy.current(category)
    if current is None or current not in model.categories:
        raise UserError(f"there is no category {category!r} to focus on")

    def relevance(documents: Sequence[Document]) -> Scores:
        parts = [
            model.relevance(documents[start : start + BATCH], current) for start in range(0, len(documents), BATCH)
        ]
        return np.concatenate([np.empty(0, np.float32), *parts])

    flat = [link for page in links for link in page]
    counts = [len(page) for page in links]
    owners = np.repeat(np.arange(len(counts)), counts)
    anchors = relevance([Document(url, title=c.anchor, text=c.anchor) for url, c in flat])
    neighbours = np.bincount(owners, anchors, len(counts)) / np.maximum(counts, 1)
    priorities = (
        (SOURCE * relevance(sources) + NEIGHBOURS * neighbours)[owners].astype(np.float32)
        + ANCHOR * anchors
        + CONTEXT * relevance([Document(text=f"{c.before[-NEARBY_CHARS:]} {c.after[:NEARBY_CHARS]}") for _, c in flat])
    )
    return np.split(priorities, np.cumsum(counts))[:-1]
