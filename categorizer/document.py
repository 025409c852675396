"""What the methods see of a page: its fields, and the links that point to it."""

from collections.abc import Sequence

import msgspec

CONTEXT_WORDS = 25  # either side of the anchor: the "extended anchor text" of Glover et al.
CONTEXT_CHARS = 200  # kept either side of the anchor, to cut the context and the paragraph from


class LinkContext(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """What a page says around one of its links. Fields are stored by position, so new ones go last."""

    anchor: str
    headings: str = ""  # one a line, from the page title inwards
    before: str = ""  # the text that leads up to the anchor, CONTEXT_CHARS at most
    after: str = ""  # in both, a line break is the edge of a paragraph

    @property
    def paragraph(self) -> str:
        return " ".join((self.before.rpartition("\n")[2], self.anchor, self.after.partition("\n")[0])).strip()

    @property
    def extended_anchor(self) -> str:
        """The anchor with CONTEXT_WORDS either side."""
        words = (*self.before.split()[-CONTEXT_WORDS:], self.anchor, *self.after.split()[:CONTEXT_WORDS])
        return " ".join(words).strip()


class Document(msgspec.Struct, gc=False):
    url: str = ""
    site: str = ""
    title: str = ""
    text: str = ""  # the main text, a paragraph a line
    description: str = ""
    headings: str = ""  # one a line
    emphasis: str = ""  # bold, italic and enlarged phrases, one a line
    language: str = ""  # ISO 639-1, or empty if unknown
    hub: bool = False  # mostly links to other pages: labelled, but it shapes no template unless it is an example
    inbound: Sequence[LinkContext] = ()  # a capped sample, one for each linking page
