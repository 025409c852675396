"""A record as a search server's document, and the mapping for it."""

from itertools import accumulate
from typing import Any

import msgspec

from catalog.record import Record
from catalog.urls import site_of

_SEPARATOR = " > "  # as in a record's paths
# Lucene refuses a whole document for one term of over 32,766 bytes, and a character takes up to four.
_KEYWORD = {"type": "keyword", "ignore_above": 8191}
_TEXT = {"type": "text"}
_LABEL = {"properties": {"id": _KEYWORD, "name": _KEYWORD, "score": {"type": "float"}, "source": _KEYWORD}}

MAPPING = {
    "dynamic": False,
    "properties": {
        **dict.fromkeys(("id", "url", "aliases", "language", "ancestors", "paths", "negative_of"), _KEYWORD),
        **dict.fromkeys(("site", "categories", "facets", "snapshot"), _KEYWORD),
        "title": _TEXT,
        "text": _TEXT,
        "fetched_at": {"type": "date"},
        "version": {"type": "long"},
        "labels": _LABEL,
        "candidates": _LABEL,
        "inbound": {"properties": {"count": {"type": "long"}, "anchors": _TEXT}},
    },
}


def document_of(record: Record, snapshot: str) -> dict[str, Any]:
    """`snapshot` names the latest snapshot, at whose end the documents that lack that name are dropped."""
    prefixes = (accumulate(path.split(_SEPARATOR), lambda a, b: a + _SEPARATOR + b) for path in record.paths)
    return {
        **msgspec.structs.asdict(record),
        "site": site_of(record.url),
        "categories": [*(label.id for label in record.labels), *record.ancestors],
        "facets": sorted({prefix for each in prefixes for prefix in each}),
        "snapshot": snapshot,
    }
