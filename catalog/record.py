"""The record that indexers are given, and the indexes that list it."""

import msgspec

from catalog.keys import PageId
from categorizer.label import Label

ALL = "all"
DOUBT = "doubt"  # scored by how much a curator's answer would teach; every other index is in a fixed random order
ORDER_RANGE = 1 << 48


class InboundSummary(msgspec.Struct, gc=False):
    count: int  # of distinct linking pages
    anchors: list[str]  # from the sample of them, commonest first


class Record(msgspec.Struct, gc=False):
    id: str
    url: str
    aliases: list[str]
    title: str
    text: str
    language: str
    fetched_at: str  # when the page was first fetched in this form, in ISO 8601
    version: int  # the one that last changed its labels
    labels: list[Label]
    candidates: list[Label]
    ancestors: list[str]
    paths: list[str]
    negative_of: list[str]
    inbound: InboundSummary


class Filed(msgspec.Struct, array_like=True, gc=False):
    """A record as its entry holds it: without its text, which is in the content."""

    record: Record
    digest: bytes  # of that content
    basis: bytes  # a checksum of all that the labels were computed from
    uncertainty: float


encode_filed = msgspec.msgpack.Encoder().encode
decode_filed = msgspec.msgpack.Decoder(Filed).decode


def under(category: str) -> str:
    """The index of records labelled with a category or any of its descendants."""
    return f"in:{category}"


def negative(category: str) -> str:
    return f"neg:{category}"


def near(category: str) -> str:
    """The index of records that have a category as a candidate, but are not under it."""
    return f"near:{category}"


def order_of(id_: PageId) -> int:
    return int.from_bytes(id_[-6:])


def tags_of(id_: PageId, filed: Filed) -> dict[str, float]:
    record = filed.record
    above = [*(label.id for label in record.labels), *record.ancestors]
    nearby = [near(label.id) for label in record.candidates if label.id not in above]
    tags: dict[str, float] = dict.fromkeys(
        (ALL, *map(under, above), *map(negative, record.negative_of), *nearby), order_of(id_)
    )
    if filed.uncertainty:
        tags[DOUBT] = filed.uncertainty
    return tags
