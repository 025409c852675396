"""Lay a parsed page out as lines of text, noting which lines each element covers and where its links are."""

import msgspec
from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extraction.limits import MAX_ANCHOR_CHARS, MAX_PHRASE_CHARS
from crawler.extraction.plain import one_line
from crawler.extraction.roles import PLAIN, role_of

_MAX_DEPTH = 200  # deeper elements give their text and links, but no structure
_MARK = "\0"  # stands before each link until its line is complete; an HTML parser never puts one in text
_TERM_LEVEL = 7  # Fürnkranz ranks the page title as heading 0 and <dt> as heading 7

_TEXT, _LINK, _BLOCK, _HEADING, _CELL, _BREAK, _EMPHASIS, _FRAME, _META, _UNSEEN = range(1, 11)
_TAGS = {
    _LINK: "a area",
    _BLOCK: "p div li ul ol dl dd section article main nav aside header footer form table tr blockquote pre figure "
    "figcaption address center details summary fieldset dialog noscript menu dir caption hr",
    _HEADING: "h1 h2 h3 h4 h5 h6 dt",
    _CELL: "td th",
    _BREAK: "br",
    _EMPHASIS: "b strong i em big font",
    _FRAME: "frame iframe",
    _META: "meta link base title",
    _UNSEEN: "script style svg template select textarea button img input video audio canvas noframes noembed rt "
    "datalist annotation",
}
_BLANK = LexborHTMLParser("")
_KINDS = {_BLANK.create_node(tag).tag_id: kind for kind, tags in _TAGS.items() for tag in tags.split()}
_NAMES = {_BLANK.create_node(tag).tag_id: tag for tags in _TAGS.values() for tag in tags.split()}
_TEXT_ID = 2  # LXB_TAG__TEXT


class Anchor(msgspec.Struct, gc=False):
    href: str
    text: str
    rel: str
    line: int
    start: int = 0  # of its text, in the lines joined by line breaks
    length: int = 0


class Region(msgspec.Struct, gc=False):
    """The lines of one element, from `first` up to but not including `end`."""

    first: int
    end: int
    role: int


class Heading(msgspec.Struct, gc=False):
    first: int
    end: int
    level: int


class Layout(msgspec.Struct, gc=False):
    lines: list[str] = []
    linked: list[int] = []  # for each line, how many of its characters are in links
    anchors: list[Anchor] = []
    regions: list[Region] = []  # an element comes after those inside it
    headings: list[Heading] = []
    emphasis: list[tuple[int, str]] = []  # line and phrase
    metadata: list[LexborNode] = []


def lay_out(root: LexborNode) -> Layout:
    """One walk over the tree. Its state is in closure variables, as this is the crawl's hottest loop."""
    layout = Layout()
    lines, linked, anchors, regions = layout.lines, layout.linked, layout.anchors, layout.regions
    parts: list[str] = []
    unplaced: list[Anchor] = []
    kind_of = _KINDS.get
    size = 0
    in_link = False

    def end_line() -> None:
        nonlocal size
        line = "".join(parts)
        parts.clear()
        in_links = 0
        if unplaced:
            line, in_links = _place(line, unplaced, size)
        elif line.isspace():
            return
        else:
            line = one_line(line)
        if line:
            lines.append(line)
            linked.append(len(line) if in_link else in_links)
            size += len(line) + 1

    def add_link(node: LexborNode, depth: int) -> None:
        nonlocal in_link
        attributes = node.attributes
        href = attributes.get("href")
        if href is None or in_link:
            return walk(node, depth)
        child = node.first_child
        simple = child is not None and child.tag_id == _TEXT_ID and child.next is None
        shown = (child.text_content or "") if simple and child is not None else ""
        anchor = Anchor(href, "", attributes.get("rel") or "", len(lines))
        anchors.append(anchor)
        unplaced.append(anchor)
        if simple:
            text = one_line(shown)
            parts.append(f"{' ' if shown[:1].isspace() else ''}{_MARK}{text}{' ' if shown[-1:].isspace() else ''}")
        else:
            parts.append(_MARK)
            mark, first = len(parts), len(lines)
            in_link = True
            walk(node, depth)
            if len(lines) > first or not unplaced:  # it holds blocks, so the line that it began in is complete
                end_line()
                text = " ".join(lines[first : first + 5])
                if len(lines) > first:
                    text = text[max(0, anchor.start - (size - sum(map(len, lines[first:])) - len(lines) + first)) :]
            else:
                shown = "".join(parts[mark:])
                text = one_line(shown)
                if shown[:1].isspace():
                    parts[mark - 1 :] = " ", _MARK, shown.lstrip()
            in_link = False
        anchor.length = len(text)
        anchor.text = (text or _label(node, attributes))[:MAX_ANCHOR_CHARS]
        return None

    def walk(parent: LexborNode, depth: int) -> None:
        if depth > _MAX_DEPTH:
            return flatten(parent)
        depth += 1
        node = parent.first_child
        while node is not None:
            tag_id = node.tag_id
            if tag_id == _TEXT_ID:
                parts.append(node.text_content or "")
            elif (kind := kind_of(tag_id)) == _BLOCK or kind == _HEADING:
                if parts:
                    end_line()
                first = len(lines)
                walk(node, depth)
                if parts:
                    end_line()
                if (end := len(lines)) > first:
                    tag = _NAMES[tag_id]
                    if kind == _HEADING:
                        layout.headings.append(Heading(first, end, _TERM_LEVEL if tag == "dt" else int(tag[1])))
                    elif (role := role_of(tag, node.attributes)) != PLAIN or end - first > 1:
                        regions.append(Region(first, end, role))
            elif kind == _LINK:
                add_link(node, depth)
            elif kind is None:
                walk(node, depth)
            elif kind == _UNSEEN:
                pass
            elif kind == _EMPHASIS:
                mark, first = len(parts), len(lines)
                walk(node, depth)
                if len(lines) == first and len(parts) - mark < 8 and _stands_out(node):
                    phrase = "".join(parts[mark:])
                    if len(phrase) <= MAX_PHRASE_CHARS:
                        layout.emphasis.append((first, phrase))
            elif kind == _CELL:
                parts.append(" ")
                walk(node, depth)
            elif kind == _BREAK:
                if parts and parts[-1] == "\r":  # the second in a row leaves an empty line
                    end_line()
                else:
                    parts.append("\r")
            elif kind == _META:
                layout.metadata.append(node)
            elif source := (attributes := node.attributes).get("src"):
                name = attributes.get("title") or ""
                anchors.append(Anchor(source, one_line(name[:MAX_ANCHOR_CHARS]), "", len(lines), size))
            node = node.next
        return None

    def flatten(parent: LexborNode) -> None:
        for node in parent.traverse(include_text=True):
            if node.tag_id == _TEXT_ID:
                if (above := node.parent) is not None and kind_of(above.tag_id) != _UNSEEN:
                    parts.append(f"{node.text_content} ")
            elif kind_of(node.tag_id) == _LINK and (href := (attributes := node.attributes).get("href")):
                text = one_line(node.text(deep=False))[:MAX_ANCHOR_CHARS]
                anchors.append(Anchor(href, text, attributes.get("rel") or "", len(lines), size))

    walk(root, 0)
    end_line()
    return layout


def _place(line: str, anchors: list[Anchor], offset: int) -> tuple[str, int]:
    """Tidy a line that has a mark for each of `anchors`, and tell them where they start.

    Returns the line without its marks, and how many of its characters are in links.
    """
    pieces = line.split(_MARK)
    line = "".join(pieces)
    tidy = one_line(line)
    if tidy != line:
        spaced = True
        for index, piece in enumerate(pieces):
            if words := one_line(piece):
                lead = " " if piece[0].isspace() and not spaced else ""
                spaced = piece[-1].isspace()
                pieces[index] = f"{lead}{words} " if spaced else lead + words
            elif piece and not spaced:
                pieces[index], spaced = " ", True
            else:
                pieces[index] = ""
        tidy = "".join(pieces).rstrip()
    in_links = 0
    for anchor, piece in zip(anchors, pieces, strict=False):
        offset += len(piece)
        anchor.start = offset
        in_links += anchor.length
    anchors.clear()
    return tidy, min(in_links, len(tidy))


def _label(link: LexborNode, attributes: dict[str, str | None]) -> str:
    """What stands for the text of a link that shows none."""
    image = link.css_first("img[alt]") if link.first_child is not None else None
    label = image.attributes["alt"] if image is not None else None
    label = label or attributes.get("alt") or attributes.get("aria-label") or attributes.get("title") or ""
    return one_line(label[: 2 * MAX_ANCHOR_CHARS])


def _stands_out(node: LexborNode) -> bool:
    """<font> does only if it enlarges."""
    if _NAMES[node.tag_id] != "font":
        return True
    size = (node.attributes.get("size") or "").strip()
    return size in ("4", "5", "6", "7") or (size.startswith("+") and size != "+0")
