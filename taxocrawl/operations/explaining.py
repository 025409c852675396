"""Why a stored page has its labels, or has none."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

import msgspec

from catalog.pages.attached import read_attached
from catalog.pages.entries import read_pages
from catalog.pages.filing import combined_decisions
from catalog.urls import site_of
from categorizer.document import Document, LinkContext
from categorizer.label import Decisions, Label, Labelling
from categorizer.labeller import Labeller
from categorizer.model import Reason
from taxocrawl.operations.highlighting import Highlighter, Mark
from taxocrawl.workspace import Workspace
from taxonomy.errors import UserError

TERMS_FOR, TERMS_AGAINST = 15, 5
_LEAST_LINK_GAIN = 0.005  # less would print as nothing

# "covered": it matches, but a more specific label or a pin takes its place
Outcome = Literal["label", "pinned", "forbidden", "covered", "below-threshold"]


class InboundLink(msgspec.Struct):
    source: str  # the linking page's URL
    source_title: str
    anchor: str
    headings: list[str]  # from the source's title inwards
    before: str
    after: str


class LinkPart(msgspec.Struct):
    link: int  # its place in `Explanation.inbound`
    score: float  # what the category would get from this link alone
    words: list[str]  # those in and around the link that count


class TermPart(msgspec.Struct):
    term: str
    weight: float  # in the method's own units; below zero, it counts against the category
    fields: list[str]  # where it was found, weightiest first


class Verdict(msgspec.Struct):
    id: str
    name: str
    outcome: Outcome
    score: float  # the model's, whatever a curator has decided
    threshold: float
    terms: list[TermPart]  # the weightiest for it, then those against
    fields: dict[str, float]  # the weights of all terms, summed by field
    links: list[LinkPart]  # the inbound links that speak for it, strongest first
    title_marks: list[Mark]  # where the terms for it are in the page's title and text
    text_marks: list[Mark]


class Explanation(msgspec.Struct):
    url: str
    title: str
    text: str
    version: int
    method: str
    labels: list[Label]
    verdicts: list[Verdict]
    inbound_count: int
    inbound: list[InboundLink]  # the sample that the model is shown


def explain(workspace: Workspace, url: str, category: str | None = None) -> Explanation:
    """A verdict on `category`, or else on each label, or else on each candidate. With no model there are none."""
    store, id_ = workspace.catalog.store, workspace.record_id(url)
    [page], attached = read_pages(store, [id_]), read_attached(store, [id_])[id_]
    if page is None:
        raise UserError(f"{url} has just been removed")
    contexts = attached.inbound.contexts()
    inbound = [
        InboundLink(*((s.url, s.title) if s else ("", "")), c.anchor, c.headings.splitlines(), c.before, c.after)
        for s, c in zip(read_pages(store, attached.inbound.sources), contexts, strict=True)
    ]
    version, labeller = workspace.catalog.versions.labeller()
    result = Explanation(page.url, page.title, page.text, version, "", [], [], attached.inbound.total, inbound)
    if labeller:
        document, decisions = page.document(site_of(page.url), contexts), combined_decisions(attached.decisions)
        [labelling] = labeller.label([document], [decisions])
        ids = (
            [labeller.taxonomy.find(category)] if category else [c.id for c in labelling.labels or labelling.candidates]
        )
        result.method, result.labels = labeller.model.method, labelling.labels
        result.verdicts = _verdicts(labeller, document, labelling, decisions or Decisions(), ids)
    return result


def _verdicts(
    labeller: Labeller, document: Document, labelling: Labelling, decisions: Decisions, ids: Sequence[str]
) -> list[Verdict]:
    model, verdicts = labeller.model, []
    scores = model.score([document, Document(), *(Document(inbound=[link]) for link in document.inbound)])
    for id_ in ids:
        column = model.categories.index(id_)
        score, blank, *alone = scores[:, column].tolist()
        threshold = float(labeller.thresholds[column])
        reasons = model.explain(document, id_)
        terms = _terms(reasons)
        shown = {part.term for part in terms if part.weight > 0}
        highlighter = Highlighter(model.method, (reason for reason in reasons if reason.term in shown))
        links = [
            LinkPart(n, round(own, 4), _words_of(document.inbound[n], highlighter))
            for n, own in sorted(enumerate(alone), key=lambda pair: -pair[1])
            if own >= blank + _LEAST_LINK_GAIN
        ]
        outcome = _outcome(labeller, id_, labelling, decisions) or (
            "covered" if score >= threshold else "below-threshold"
        )
        about = (id_, labeller.taxonomy[id_].name, outcome, round(score, 4), round(threshold, 4))
        marks = highlighter.marks(document.title), highlighter.marks(document.text)
        verdicts.append(Verdict(*about, terms, _by_field(reasons), links, *marks))
    return verdicts


def _outcome(labeller: Labeller, id_: str, labelling: Labelling, decisions: Decisions) -> Outcome | None:
    taxonomy = labeller.taxonomy
    for label in labelling.labels:
        if label.id == id_:
            return "pinned" if label.source == "curator" else "label"
    if id_ in labelling.ancestors:
        return "covered"
    return "forbidden" if {id_, *taxonomy.ancestors(id_)} & set(map(taxonomy.current, decisions.forbidden)) else None


def _terms(reasons: Sequence[Reason]) -> list[TermPart]:
    found: dict[str, list[Reason]] = defaultdict(list)
    for reason in sorted(reasons, key=lambda reason: -abs(reason.weight)):
        found[reason.term].append(reason)
    parts = [
        TermPart(term, round(sum(r.weight for r in own), 4), list(dict.fromkeys(r.field for r in own)))
        for term, own in found.items()
    ]
    parts.sort(key=lambda part: -part.weight)
    against = [part for part in parts if part.weight < 0]
    return parts[: len(parts) - len(against)][:TERMS_FOR] + against[-TERMS_AGAINST:]


def _by_field(reasons: Sequence[Reason]) -> dict[str, float]:
    sums: dict[str, float] = defaultdict(float)
    for reason in reasons:
        sums[reason.field] += reason.weight
    return {field: round(sums[field], 4) for field in sorted(sums, key=lambda field: -sums[field])}


def _words_of(link: LinkContext, highlighter: Highlighter) -> list[str]:
    text = "\n".join((link.anchor, link.headings, link.extended_anchor))
    marks = sorted(highlighter.marks(text), key=lambda mark: -mark.weight)
    return list(dict.fromkeys(" ".join(text[start:end].lower().split()) for start, end, _ in marks))
