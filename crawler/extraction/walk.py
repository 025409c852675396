"""Lay out a parsed page in one walk over its tree.

This is the crawl's hottest loop, so it passes over what it can: of a menu it visits only the links.
"""

import re

from selectolax.lexbor import LexborNode

from crawler.extraction.layout import TERM_LEVEL, Anchor, Heading, Layout, Region
from crawler.extraction.limits import MAX_ANCHOR_CHARS, MAX_PHRASE_CHARS
from crawler.extraction.plain import blank_controls
from crawler.extraction.roles import FURNITURE, MINOR, PLAIN, ROLES_BY_TAG_ID, role_of
from crawler.extraction.tags import BLOCK, BREAK, CELL, EMPHASIS, HEADING, KINDS, LINK, META, TAG_IDS, TEXT_ID, UNSEEN
from taxonomy.text import one_line

_MAX_DEPTH = 200  # deeper elements give their text and links, but no structure
_MENU_PROSE_CHARS, _MENU_CHARS_PER_LINK_CHAR = 300, 2  # an element with more text than these allow may be content
_MAX_WRAPPERS = 60  # elements that may be measured in vain, each at the cost of a pass over its contents
_MARK = "\0"  # stands before each link until its line is complete; an HTML parser never puts one in text
_MARKS_BEFORE_SPACE = re.compile(r" ?+\0++ [\0 ]*+|\0++")
_LINE_BREAK = "\r"

_LINK_ID, _FONT_ID = TAG_IDS["a"], TAG_IDS["font"]


def lay_out(root: LexborNode, pass_over_furniture: bool = True) -> Layout:
    walk = _Walk(_MAX_WRAPPERS if pass_over_furniture else 0)
    walk.visit(root, 0)
    walk.end_line()
    layout = walk.layout
    layout.text = "\n".join(layout.lines)
    if (clean := blank_controls(layout.text)) is not layout.text:
        layout.text, layout.lines = clean, clean.split("\n")
    return layout


class _Walk:
    __slots__ = ("in_link", "layout", "lines", "parts", "size", "unplaced", "wrappers_left")

    def __init__(self, wrappers: int) -> None:
        self.layout = Layout()
        self.lines = self.layout.lines
        self.size = 0  # of the finished lines, each with its line break
        self.parts: list[str] = []  # of the line in progress
        self.unplaced: list[Anchor] = []  # one for each mark in it
        self.in_link = False
        self.wrappers_left = wrappers

    def visit(self, node: LexborNode | None, depth: int) -> None:
        """Lay out `node` and the siblings that follow it."""
        if depth > _MAX_DEPTH and node is not None and node.parent is not None:
            self.flatten(node.parent)
            return
        depth += 1
        parts, lines = self.parts, self.lines
        while node is not None:
            tag_id = node.tag_id
            if tag_id == TEXT_ID:
                if parts or not node.is_empty_text_node:
                    parts.append(node.text_content or "")
            elif (kind := KINDS.get(tag_id)) == BLOCK:
                if parts:
                    self.end_line()
                if (child := node.first_child) is not None:
                    attributes = node.attributes
                    role = role_of(node, attributes) if attributes or tag_id in ROLES_BY_TAG_ID else PLAIN
                    if role < MINOR or not self.pass_over(node, role):
                        first = len(lines)
                        self.visit(child, depth)
                        if parts:
                            self.end_line()
                        if len(lines) - first > (0 if role else 1):
                            self.layout.regions.append(Region(first, len(lines), role))
            elif kind is None:
                if (child := node.first_child) is not None:
                    self.visit(child, depth)
            elif kind == LINK:
                self.add_link(node, depth)
            elif kind == META:
                self.layout.metadata.append(node)
            elif kind != UNSEEN:
                self.visit_other(node, kind, depth)
            node = node.next

    def visit_other(self, node: LexborNode, kind: int, depth: int) -> None:
        parts, lines, layout = self.parts, self.lines, self.layout
        if kind == HEADING:
            if parts:
                self.end_line()
            first, place = len(lines), len(layout.headings)
            self.visit(node.first_child, depth)
            self.end_line()
            if len(lines) > first:
                tag = node.tag or ""
                layout.headings.insert(place, Heading(first, TERM_LEVEL if tag == "dt" else int(tag[1])))
        elif kind == EMPHASIS:
            mark, first = len(parts), len(lines)
            self.visit(node.first_child, depth)
            if len(lines) == first and 0 < len(parts) - mark < 8 and (node.tag_id != _FONT_ID or _enlarges(node)):
                phrase = "".join(parts[mark:])
                if len(phrase) <= MAX_PHRASE_CHARS:
                    layout.emphasis.append((first, phrase.replace(_MARK, "")))
        elif kind == CELL:
            parts.append(" ")
            self.visit(node.first_child, depth)
        elif kind == BREAK:
            if _LINE_BREAK in parts[-2:] and parts[-1].isspace():  # the second in a row leaves an empty line
                self.end_line()
            else:
                parts.append(_LINE_BREAK)
        elif source := (attributes := node.attributes).get("src"):
            layout.anchors.append(Anchor(source, _label(node, attributes), None, len(lines), self.size))

    def add_link(self, node: LexborNode, depth: int) -> None:
        attributes = node.attributes
        href = attributes.get("href")
        if href is None or self.in_link:
            if href:
                self.add_bare_link(node)
            self.visit(node.first_child, depth)
            return
        parts, lines = self.parts, self.lines
        anchor = Anchor(href, "", attributes.get("rel"), len(lines))
        self.layout.anchors.append(anchor)
        self.unplaced.append(anchor)
        child = node.first_child
        if child is not None and child.tag_id == TEXT_ID and child.next is None:
            shown = child.text_content or ""
            parts.append(f" {_MARK}{shown.lstrip()}" if shown[:1] <= " " else _MARK + shown)
        else:
            parts.append(_MARK)
            mark, line_start = len(parts), self.size
            self.in_link = True
            self.visit(child, depth)
            if self.unplaced:
                shown = "".join(parts[mark:])
            else:  # it holds blocks, so the line that it began in is finished
                self.end_line()
                shown = " ".join(lines[anchor.line :])[anchor.start - line_start :]
            self.in_link = False
        text = _tidy(shown)
        anchor.length = len(text)
        anchor.text = text[:MAX_ANCHOR_CHARS] or _label(node, attributes)

    def add_bare_link(self, node: LexborNode) -> None:
        attributes = node.attributes
        if href := attributes.get("href"):
            child = node.first_child
            if child is not None and child.tag_id == TEXT_ID and child.next is None:
                shown = child.text_content or ""
            else:
                shown = node.text(separator=" ", skip_empty=True)
            text = _tidy(shown[: 4 * MAX_ANCHOR_CHARS])[:MAX_ANCHOR_CHARS] or _label(node, attributes)
            self.layout.anchors.append(Anchor(href, text, attributes.get("rel")))

    def pass_over(self, node: LexborNode, role: int) -> bool:
        """Take only the links of what looks like furniture, unless it may hold the page's own words."""
        self.layout.has_furniture |= role != MINOR
        if not self.wrappers_left:
            return False
        anchors, links = self.layout.anchors, []
        for inner in node.css("a,area,script,style,svg,select,h1,main"):
            if (kind := KINDS[inner.tag_id]) == LINK:
                links.append(inner)
            elif kind == UNSEEN:
                inner.decompose(recursive=False)
            else:
                self.wrappers_left -= 1
                return False
        first = len(anchors)
        size = 0 if role == FURNITURE else len(node.text(skip_empty=True)) - _MENU_PROSE_CHARS
        if size < MAX_ANCHOR_CHARS * len(links) or size <= 0:
            for link in links:
                self.add_bare_link(link)
            if size <= 0 or size < _MENU_CHARS_PER_LINK_CHAR * sum(len(anchor.text) for anchor in anchors[first:]):
                return True
            del anchors[first:]
        self.wrappers_left -= 1
        return False

    def flatten(self, parent: LexborNode) -> None:
        for node in parent.traverse(include_text=True):
            if node.tag_id == TEXT_ID:
                if (above := node.parent) is not None and KINDS.get(above.tag_id) != UNSEEN:
                    self.parts.append(f"{node.text_content} ")
            elif node.tag_id == _LINK_ID and (href := (attributes := node.attributes).get("href")):
                text = one_line(node.text(deep=False)[:MAX_ANCHOR_CHARS])
                self.layout.anchors.append(Anchor(href, text, attributes.get("rel")))

    def end_line(self) -> None:
        parts = self.parts
        line = _tidy(parts[0] if len(parts) == 1 else "".join(parts))
        parts.clear()
        in_links = 0
        if self.unplaced:
            if "\0 " in line:
                line = _MARKS_BEFORE_SPACE.sub(_space_first, line).lstrip()
            pieces = line.split(_MARK)
            line, start = "".join(pieces).rstrip(), self.size
            for anchor, piece in zip(self.unplaced, pieces, strict=False):
                anchor.start = start = start + len(piece)
                in_links += anchor.length
            self.unplaced.clear()
        if line:
            length = len(line)
            self.lines.append(line)
            self.layout.linked.append(length if self.in_link or in_links > length else in_links)
            self.size += length + 1


def _tidy(text: str) -> str:
    """Single spaces between words. Most text has them already, and looking takes a tenth of the time."""
    if "\n" in text or "\r" in text or "\t" in text or "\xa0" in text or "\xad" in text or "  " in text:
        return " ".join(text.replace("\xad", "").split())
    return text.strip()


def _space_first(match: re.Match[str]) -> str:
    return " " * (" " in match[0]) + match[0].replace(" ", "")


def _label(link: LexborNode, attributes: dict[str, str | None]) -> str:
    """What stands for the text of a link that shows none."""
    image = link.css_first("img[alt]") if link.first_child is not None else None
    label = image.attributes.get("alt") if image is not None else None
    label = label or attributes.get("alt") or attributes.get("aria-label") or attributes.get("title") or ""
    return one_line(label[:MAX_ANCHOR_CHARS])


def _enlarges(font: LexborNode) -> bool:
    size = (font.attributes.get("size") or "").strip()
    return size in ("4", "5", "6", "7") or (size.startswith("+") and size != "+0")
