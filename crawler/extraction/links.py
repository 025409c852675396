"""A page's links, each with what the page says around it."""

from bisect import bisect_right

from catalog.page import Link
from catalog.urls import resolver
from categorizer.document import CONTEXT_CHARS, LinkContext
from crawler.extraction.layout import NO_LINE, Layout
from crawler.extraction.limits import MAX_LINKS, MAX_PHRASE_CHARS, MAX_URL_CHARS
from taxonomy.text import one_line

_ANCHORS_PER_LINK = 5  # room for repeats; later anchors are counted as over the limit, unread


def links_of(
    layout: Layout, content: bytearray, *, url: str, base: str, title: str, follow: bool, max_links: int
) -> tuple[list[Link], int]:
    """One link for each target, in page order, and the number of targets that were over a limit.

    Links outside `content` keep their anchor alone.
    """
    text = _content_in_place(layout, content)
    starts, outlines = _outlines(layout, content, title)
    in_content = content + (content[-1:] or b"\1")  # a link with no text may follow the last line
    resolve = resolver(base)
    targets: dict[str, str | None] = {}
    links: dict[str, Link] = {}
    over_limit: set[str] = set()
    examined = _ANCHORS_PER_LINK * max(max_links, MAX_LINKS)
    for anchor in layout.anchors[:examined]:
        href = anchor.href
        if len(href) > MAX_URL_CHARS:
            if not href.startswith(("data:", "javascript:")):
                over_limit.add(href)
            continue
        target = targets[href] = targets[href] if href in targets else resolve(href)
        if target is None or target == url:
            continue
        known = links.get(target)
        if known is None and (len(links) >= max_links or len(target) > MAX_URL_CHARS):
            over_limit.add(target)
            continue
        words = anchor.text if anchor.text.isprintable() else one_line(anchor.text)
        if anchor.line != NO_LINE and in_content[anchor.line]:
            start, end = anchor.start, anchor.start + anchor.length
            before = text[start - CONTEXT_CHARS : start] if start > CONTEXT_CHARS else text[:start]
            after = text[end : end + CONTEXT_CHARS]
            if "\0" in before:
                before = before.rpartition("\0")[2]
            elif start > CONTEXT_CHARS:
                before = before[before.find(" ", 0, 30) + 1 :]  # so that no word is halved
            if "\0" in after:
                after = after.partition("\0")[0]
            elif (space := after.rfind(" ", CONTEXT_CHARS - 30)) > 0 and len(after) == CONTEXT_CHARS:
                after = after[:space]
            headings = outlines[bisect_right(starts, anchor.line)]
            context = LinkContext(words, headings, before.rstrip(" "), after.lstrip(" "))
        else:
            context = LinkContext(words)
        link = Link(target, context, follow and not (anchor.rel and "nofollow" in anchor.rel.lower()))
        if known is None or (link != known and _worth(link) > _worth(known)):
            links[target] = link
    return list(links.values()), len(over_limit) + len(layout.anchors[examined:])


def _content_in_place(layout: Layout, content: bytearray) -> str:
    """The layout's text with NULs over the furniture, where a link's context stops."""
    if 0 not in content:
        return layout.text
    return "\n".join([line if kept else "\0" * len(line) for line, kept in zip(layout.lines, content, strict=True)])


def _outlines(layout: Layout, content: bytearray, title: str) -> tuple[list[int], list[str]]:
    """The lines at which the headings in force change, and those headings before the first change and after each.

    A heading is in force until the next of the same or a higher rank (Fürnkranz, 1999).
    """
    title = title[:MAX_PHRASE_CHARS]
    starts, outlines, levels, stack = [], [title], [0], [title]
    for heading in layout.headings:
        if content[heading.line]:
            while levels[-1] >= heading.level:
                del levels[-1], stack[-1]
            words, outline = layout.lines[heading.line][:MAX_PHRASE_CHARS], stack[-1]
            if words != title:
                outline = f"{outline}\n{words}" if outline else words
            levels.append(heading.level)
            stack.append(outline)
            starts.append(heading.line)
            outlines.append(outline)
    return starts, outlines


def _worth(link: Link) -> tuple[bool, bool, bool, int]:
    """Ranks the occurrences of one target. Beyond a few words, the first wins."""
    context = link.context
    in_content = bool(context.headings or context.before or context.after)
    return link.follow, bool(context.anchor), in_content, min(context.anchor.count(" "), 2)
