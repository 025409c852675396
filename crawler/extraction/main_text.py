"""Choose the lines that are the page's own words, leaving out menus, footers and other furniture."""

from itertools import accumulate

from crawler.extraction.layout import Layout
from crawler.extraction.roles import DOUBTFUL, FURNITURE

_DOUBTFUL_SHARE = 0.5


def content_lines(layout: Layout) -> bytearray:
    """A flag for each line: 1 unless it is furniture."""
    content = bytearray(b"\1") * len(layout.lines)
    prose = [0, *accumulate(len(line) - linked for line, linked in zip(layout.lines, layout.linked, strict=True))]
    for region in layout.regions:
        if (
            region.role in (FURNITURE, DOUBTFUL)
            and prose[region.end] - prose[region.first] <= _DOUBTFUL_SHARE * prose[-1]
        ):
            content[region.first : region.end] = bytes(region.end - region.first)
    return content if 1 in content else bytearray(b"\1") * len(content)


def main_lines(layout: Layout, content: bytearray) -> bytearray:
    return content
