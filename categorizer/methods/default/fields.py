"""The parts of a page that are weighed apart."""

from collections.abc import Iterable

from categorizer.document import Document

FIELDS = (
    "title",
    "opening",
    "body",
    "headings",
    "emphasis",
    "url",
    "inbound anchors",
    "inbound headings",
    "link context",
)
SHORT_CHARS = 300
BODY_CHARS = 3000
CONTEXT_CHARS = 60  # either side of an anchor


def field_texts(documents: Iterable[Document]) -> list[str]:
    """Each document's FIELDS in turn."""
    texts: list[str] = []
    for document in documents:
        links = document.inbound
        texts += (
            document.title[:SHORT_CHARS],
            f"{document.description[:SHORT_CHARS]} {document.text[:SHORT_CHARS]}",
            document.text[:BODY_CHARS],
            document.headings[:SHORT_CHARS],
            document.emphasis[:SHORT_CHARS],
            document.url.partition("://")[2][:SHORT_CHARS],
            " ".join([link.anchor[:SHORT_CHARS] for link in links]),
            " ".join([link.headings[-SHORT_CHARS:] for link in links]),
            " ".join([f"{link.before[-CONTEXT_CHARS:]} {link.after[:CONTEXT_CHARS]}" for link in links]),
        )
    return texts
