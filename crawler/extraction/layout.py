"""A page as lines of text, with the lines that each element covers and the places of its links."""

import msgspec
from selectolax.lexbor import LexborNode

TERM_LEVEL = 7  # Fürnkranz ranks the page title as heading 0 and <dt> as heading 7
NO_LINE = -1


class Anchor(msgspec.Struct, gc=False):
    href: str
    text: str  # or what stands for it, such as an image's `alt`
    rel: str | None = None
    line: int = NO_LINE  # a link in furniture that was passed over has none
    start: int = 0  # in Layout.text
    length: int = 0


class Region(msgspec.Struct, gc=False):
    """The lines of one element, from `first` up to but not including `end`."""

    first: int
    end: int
    role: int


class Heading(msgspec.Struct, gc=False):
    line: int
    level: int


class Layout(msgspec.Struct, gc=False):
    text: str = ""  # the lines, joined by line breaks
    lines: list[str] = []
    linked: list[int] = []  # for each line, how many of its characters are in links
    anchors: list[Anchor] = []
    regions: list[Region] = []  # an element comes after those inside it
    headings: list[Heading] = []  # in page order
    emphasis: list[tuple[int, str]] = []  # line and phrase
    metadata: list[LexborNode] = []
    has_furniture: bool = False
