"""The record's JSON Schema, made from its type."""

from typing import Any

import msgspec

from catalog.record import Record

_DESCRIPTIONS = {
    "Record": {
        "id": "A hash of the URL, in hexadecimal. It never changes.",
        "url": "The page's normalized URL.",
        "aliases": "Its other URLs: those that redirect to it, and its duplicates.",
        "title": "May be empty.",
        "text": "The main text, a paragraph a line. May be empty.",
        "language": "An ISO 639-1 code, or empty if unknown.",
        "fetched_at": "When the page was first fetched in its present form, in UTC.",
        "version": "The version of the taxonomy and model that last changed its labels; 0 if there was none.",
        "labels": "The assigned categories: most specific only, best first.",
        "candidates": "The three likeliest categories to file it under, whether or not they pass their thresholds.",
        "ancestors": "The ids of all the labels' ancestors.",
        "paths": "Every path from the root to a label, as names joined by ' > '.",
        "negative_of": "The ids of the categories whose negative example it is; 'root' if it has no label.",
        "inbound": "What is known of the links that point to it.",
    },
    "Label": {
        "id": "The category's permanent id.",
        "name": "The category's present name.",
        "score": "Higher is surer. A curator's label has 1.",
        "source": "Who gave the label.",
    },
    "InboundSummary": {
        "count": "The number of distinct linking pages.",
        "anchors": "The anchor texts of a sample of those links, commonest first.",
    },
}


def record_schema() -> dict[str, Any]:
    parts = msgspec.json.schema(Record)["$defs"]
    for name, part in parts.items():
        part.pop("description", None)
        part["required"] = list(part["properties"])  # defaults are written out too
        for field, schema in part["properties"].items():
            schema.pop("default", None)
            schema["description"] = _DESCRIPTIONS[name][field]
    record = parts.pop("Record")
    record["properties"]["fetched_at"]["format"] = "date-time"
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **record, "$defs": parts}
