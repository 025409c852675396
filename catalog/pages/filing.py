"""Turning leased entries into records. A page is scored again only if something that its labels rest on has changed."""

import time
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import msgspec
from xxhash import xxh3_64_digest

from catalog.page import Page
from catalog.pages.attached import Attached, with_aliases
from catalog.pages.identity import is_fit
from catalog.pages.lease import Leased
from catalog.record import Filed, InboundSummary, Record, decode_filed, encode_filed, tags_of
from catalog.store import Store
from catalog.urls import site_of
from categorizer.document import LinkContext
from categorizer.label import Decisions, Labelling
from taxonomy.graph import ROOT

if TYPE_CHECKING:
    from categorizer.labeller import Labeller

_NO_MODEL = Labelling([], [], [], [], [ROOT], 0.0)
_encode = msgspec.msgpack.Encoder().encode


def file_records(store: Store, entries: Sequence[Leased], version: int, labeller: "Labeller | None") -> None:
    """Set each entry's `new_record`, `tags` and feed `operation`."""
    fit = {entry.id: entry.attached for entry in entries if is_fit(entry.page) and not entry.new_same_as}
    attachments = with_aliases(store, fit)
    drafts, unscored, documents, decisions = [], [], [], []
    for entry in entries:
        page, attached = entry.page, attachments.get(entry.id)
        if not (page and attached and (page.title or page.text or attached.inbound.total)):
            if entry.record:
                entry.new_record, entry.operation = b"", "delete"
            continue
        old = decode_filed(entry.record) if entry.record else None
        contexts = attached.inbound.contexts()
        basis = xxh3_64_digest(
            b"".join((b"%d" % version, entry.digest, attached.inbound.evidence, *attached.decisions))
        )
        new = Filed(_record(entry, page, attached, contexts, version), entry.digest, basis, 0.0)
        drafts.append((entry, old, new))
        if old and old.basis == basis:
            was = old.record
            _label(
                new, Labelling(was.labels, was.candidates, was.ancestors, was.paths, was.negative_of, old.uncertainty)
            )
        else:
            unscored.append(new)
            documents.append(page.document(site_of(page.url), contexts))
            decisions.append(combined_decisions(attached.decisions))

    labellings = labeller.label(documents, decisions) if labeller else [_NO_MODEL] * len(documents)
    for new, labelling in zip(unscored, labellings, strict=True):
        _label(new, labelling)
    for entry, old, new in drafts:
        if old and old.record.labels == new.record.labels:
            new.record.version = old.record.version
        if new != old:
            entry.new_record, entry.tags = encode_filed(new), _encode(tags_of(entry.id, new))
            entry.operation = "" if old and (old.record, old.digest) == (new.record, new.digest) else "upsert"


def combined_decisions(stored: Sequence[bytes]) -> Decisions | None:
    """The decisions made under any of a record's URLs."""
    if not stored:
        return None
    each = [msgspec.json.decode(data, type=Decisions) for data in stored]
    return Decisions(frozenset().union(*(d.pinned for d in each)), frozenset().union(*(d.forbidden for d in each)))


def _record(entry: Leased, page: Page, attached: Attached, contexts: list[LinkContext], version: int) -> Record:
    anchors = [context.anchor for context in contexts if context.anchor]
    if len(anchors) > 1:
        anchors = [anchor for anchor, _ in Counter(sorted(anchors)).most_common()]
    inbound = InboundSummary(attached.inbound.total, anchors)
    known = (entry.id.hex(), entry.url, attached.aliases, page.title, "", page.language, _timestamp(entry.at))
    return Record(*known, version, [], [], [], [], [], inbound)


def _label(filed: Filed, labelling: Labelling) -> None:
    record, filed.uncertainty = filed.record, labelling.uncertainty
    record.labels, record.candidates = labelling.labels, labelling.candidates
    record.ancestors, record.paths, record.negative_of = labelling.ancestors, labelling.paths, labelling.negative_of


@lru_cache(maxsize=256)
def _timestamp(seconds: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))
