"""Choose the lines that are the page's own words, leaving out menus, footers and other furniture.

Both functions give a flag for each line of the layout.
"""

from itertools import accumulate, compress
from operator import mul, sub

from crawler.extraction.consent import without_notices
from crawler.extraction.layout import Layout
from crawler.extraction.roles import DOUBTFUL, FURNITURE, MAIN

_WRAPPER_SHARE = 0.5  # of the prose: an element with more is the page, whatever its class says
_MAIN_SHARE = 0.3  # of the prose: with less, <main> is misplaced
_LINK_LINE_SHARE = 0.7  # of a line's characters; the rest may be separators
_MIN_PROSE_CHARS = 500  # on a page with less, the links are the content
_PROSE_PER_LINK_CHAR = 3  # 1 and 3 were tried on the development pages


def content_lines(layout: Layout, title: str) -> bytearray:
    """All but the furniture and the consent notices."""
    content = without_notices(layout, title)
    if not layout.has_furniture:
        return content
    headline = next((heading.line for heading in layout.headings if heading.level == 1), -1)
    for role in FURNITURE, DOUBTFUL:
        if regions := [region for region in layout.regions if region.role == role]:
            prose = _prose_before(layout, content)
            for region in regions:
                first, end = region.first, region.end
                holds_most = prose[end] - prose[first] > _WRAPPER_SHARE * prose[-1]
                holds_headline = first <= headline < end
                if not (holds_most and (role == DOUBTFUL or holds_headline)):
                    content[first:end] = bytes(end - first)
                    if holds_headline:
                        content[headline] = 1
    return content


def main_lines(layout: Layout, content: bytearray) -> bytearray:
    """The content, less what lies outside <main> and, where prose prevails, the lines that only lead elsewhere.

    A page that marks no furniture is of the old kind, where lists of links are what the author has to say.
    It loses only the links that come before its first words.
    """
    main, lines, linked = content.copy(), layout.lines, layout.linked
    if not layout.has_furniture:
        first = next(
            (number for number in range(len(lines)) if linked[number] <= _LINK_LINE_SHARE * len(lines[number])), 0
        )
        first = min(first, layout.headings[0].line) if layout.headings else first
        if first and _prose_prevails(len(layout.text) - sum(linked), layout):
            main[:first] = bytes(first)
        return main
    prose = _prose_before(layout, content)
    for region in layout.regions:
        if region.role == MAIN and prose[region.end] - prose[region.first] > _MAIN_SHARE * prose[-1]:
            main = bytearray(len(content))
            main[region.first : region.end] = content[region.first : region.end]
    if _prose_prevails(prose[-1], layout):
        headings = {heading.line for heading in layout.headings if heading.level == 1}
        for number in compress(range(len(lines)), linked):
            if linked[number] > _LINK_LINE_SHARE * len(lines[number]) and number not in headings:
                main[number] = 0
    return main if 1 in main else content


def _prose_prevails(prose_chars: int, layout: Layout) -> bool:
    return prose_chars >= max(_MIN_PROSE_CHARS, _PROSE_PER_LINK_CHAR * sum(layout.linked))


def _prose_before(layout: Layout, flags: bytearray) -> list[int]:
    """For each line and for the end, the characters outside links in the flagged lines before it."""
    return [0, *accumulate(map(mul, map(sub, map(len, layout.lines), layout.linked), flags))]
