"""A page's links, each with what the page says around it."""

from bisect import bisect_left

from catalog.page import Link
from catalog.urls import resolver
from categorizer.document import CONTEXT_CHARS, LinkContext
from crawler.extraction.layout import Layout
from crawler.extraction.limits import MAX_PHRASE_CHARS, MAX_URL_CHARS

_NOT_ENDORSED = "nofollow"


def links_of(
    layout: Layout, content: bytearray, *, url: str, base: str, title: str, follow: bool, max_links: int
) -> tuple[list[Link], int]:
    """One link for each target, in page order, and the number that were over a limit.

    Links outside `content` keep their anchor alone.
    """
    text = "\n".join(layout.lines)
    starts, outlines = _outlines(layout, content, title)
    resolve = resolver(base)
    links: dict[str, Link] = {}
    over_limit: set[str] = set()
    last_line = len(content) - 1
    for anchor in layout.anchors:
        target = resolve(anchor.href)
        if target is None or target == url:
            continue
        known = links.get(target)
        if known is None and (len(links) >= max_links or len(target) > MAX_URL_CHARS):
            over_limit.add(target[:MAX_URL_CHARS])
            continue
        if last_line < 0 or content[min(anchor.line, last_line)]:
            start, end = anchor.start, anchor.start + anchor.length
            # Both are cut at a space, so that no word is halved.
            before = text[start - CONTEXT_CHARS : start].partition(" ")[2] if start > CONTEXT_CHARS else text[:start]
            after = text[end : end + CONTEXT_CHARS]
            if len(after) == CONTEXT_CHARS:
                after = after.rpartition(" ")[0] or after
            headings = outlines[bisect_left(starts, anchor.line + 1)]
            context = LinkContext(anchor.text, headings, before.rstrip(" "), after.lstrip(" "))
        else:
            context = LinkContext(anchor.text)
        link = Link(target, context, follow and _NOT_ENDORSED not in anchor.rel.lower())
        if known is None or _worth(link) > _worth(known):
            links[target] = link
    return list(links.values()), len(over_limit)


def _outlines(layout: Layout, content: bytearray, title: str) -> tuple[list[int], list[str]]:
    """The lines at which the headings in force change, and those headings before the first change and after each.

    A heading is in force until the next of the same or a higher rank (Fürnkranz, 1999).
    """
    stack = [(0, title[:MAX_PHRASE_CHARS])] if title else []
    starts, outlines = [], [title[:MAX_PHRASE_CHARS]]
    for heading in sorted(layout.headings, key=lambda heading: heading.first):
        if content[heading.first]:
            while stack and stack[-1][0] >= heading.level:
                stack.pop()
            stack.append((heading.level, layout.lines[heading.first][:MAX_PHRASE_CHARS]))
            starts.append(heading.first)
            outlines.append("\n".join(dict.fromkeys([text for _, text in stack])))
    return starts, outlines


def _worth(link: Link) -> tuple[bool, bool, bool, int]:
    """Ranks the occurrences of one target. Beyond a few words, the first wins."""
    context = link.context
    in_content = bool(context.headings or context.before or context.after)
    return link.follow, bool(context.anchor), in_content, min(context.anchor.count(" "), 2)
