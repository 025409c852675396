"""A directory page as the lines that a reader sees, whatever tags lay them out."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from bs4 import BeautifulSoup, NavigableString, Tag, UnusualUsageWarning

# Not the whole head: where <body> is left out, lxml puts a leading <nav> or <main> there.
_UNSEEN = {"script", "style", "template", "noscript", "title", "select", "button", "svg", "iframe", "textarea"}
_INLINE = {"a", "abbr", "b", "big", "cite", "code", "del", "em", "font", "i", "img", "kbd", "mark", "s", "small"}
_INLINE |= {"span", "strong", "sub", "sup", "time", "tt", "u", "wbr", "td", "th"}  # a table's row is one line
_HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
_LABELS = {"b", "strong", "caption", "summary", "legend", "dt"}  # a line wholly in one of these may head a group
_FURNITURE_ROLES = {"navigation", "contentinfo", "banner", "complementary", "search", "dialog"}
_FURNITURE_ID = re.compile(r"(?:(?:site|main|top|page|left|right)[-_]?)?(?:nav|navbar|navigation|menu|footer|sidebar)")
_FURNITURE_CLASS = re.compile(
    rf"{_FURNITURE_ID.pattern}|(?:share|sharing|social)(?:[-_](?:buttons?|links|icons|bar))?"
    r"|ads?|advert\w*|sponsored|cookie-\w+|related(?:-\w+)?"
)
_BREADCRUMBS = re.compile(r"crumb", re.IGNORECASE)
_MAX_LIST_DEPTH = 8
MAX_TAGS = 50_000  # opening and closing; the rest of a page is ignored
_MAX_NESTING = 100


class _Soup(BeautifulSoup):
    """Each new node costs time in proportion to its depth, so tags that are left open become siblings."""

    def handle_starttag(self, name: str, *args: Any, **kwargs: Any) -> Tag | None:
        self.endData()
        if name == "a":
            self.handle_endtag("a")
        if len(self.tagStack) > _MAX_NESTING:
            self.popTag()
        return super().handle_starttag(name, *args, **kwargs)


def parse(html: str) -> BeautifulSoup:
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        return _Soup("<".join(html.split("<", MAX_TAGS)[:MAX_TAGS]), "lxml")


@dataclass(frozen=True)
class Context:
    item: int = 0  # the list item, table row or definition that holds the line; 0 outside any
    list_depth: int = 0
    heading: int = 0  # its level
    furniture: bool = False
    breadcrumbs: bool = False
    in_content: bool = False  # here a <header> is an article's, not the site's
    label: bool = False


@dataclass
class Piece:
    """A link, or the text between links."""

    text: str = ""
    anchor: Tag | None = None
    label: bool = False
    furniture: bool = False
    breadcrumbs: bool = False


@dataclass
class Line:
    context: Context
    pieces: list[Piece] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)


def lines_of(root: Tag) -> Iterator[Line]:
    """One pass, in the order of the page."""
    items, definition = count(1), 0
    holders = {id(above) for core in root.find_all(["main", "h1"], limit=2) for above in core.parents}
    line: Line | None = None
    stack: list[tuple[object, Context]] = [(root, Context())]
    while stack:
        node, context = stack.pop()
        piece = None
        if type(node) is NavigableString:
            piece = Piece(str(node))
        elif isinstance(node, Tag):
            if node.name in _UNSEEN:
                continue
            definition = next(items) if node.name == "dt" else definition
            item = next(items) if node.name in ("li", "tr") else definition if node.name in ("dt", "dd") else None
            context = _enter(node, context, item, id(node) in holders)
            if node.name == "a" and node.has_attr("href"):
                piece = Piece(_link_text(node), node)
            else:
                edge = NavigableString(" " if node.name in ("td", "th") else "") if node.name in _INLINE else None
                stack += [(edge, context), *((child, context) for child in reversed(node.contents)), (edge, context)]
        elif node is None and line:  # the edge of a block
            yield line
            line = None
        if piece and (line or piece.anchor or piece.text.strip()):
            piece.label, piece.furniture, piece.breadcrumbs = context.label, context.furniture, context.breadcrumbs
            line = line or Line(context)
            line.pieces.append(piece)
    if line:
        yield line


def _enter(tag: Tag, context: Context, item: int | None, holds_content: bool) -> Context:
    name = tag.name
    changes: dict[str, int | bool] = {}
    if item is not None:
        changes["item"] = item
    if name in ("ul", "ol"):
        changes["list_depth"] = min(context.list_depth + 1, _MAX_LIST_DEPTH)
    elif name in _HEADING_LEVELS:
        changes["heading"] = _HEADING_LEVELS[name]
    elif name in _LABELS or (name in ("th", "td") and tag.has_attr("colspan")):
        changes["label"] = True
    elif name in ("main", "article", "section", "li"):
        changes["in_content"] = True
    if tag.attrs and not holds_content:
        names = (tag.get(key, "") for key in ("class", "id", "aria-label", "itemtype"))
        if _BREADCRUMBS.search(" ".join(map(str, names))):
            changes["breadcrumbs"] = True
    if (not holds_content and _is_furniture(tag, context)) or (name == "header" and not context.in_content):
        changes["furniture"] = True
    return replace(context, **changes) if changes else context  # type: ignore[arg-type]


def _is_furniture(tag: Tag, context: Context) -> bool:
    if tag.name in ("nav", "footer", "aside") or tag.get("role") in _FURNITURE_ROLES:
        return True
    if tag.name in _HEADING_LEVELS or tag.name in ("body", "html", "section"):
        return False
    classes = (str(name).lower() for name in tag.get_attribute_list("class"))
    return bool(_FURNITURE_ID.fullmatch(str(tag.get("id", "")).lower())) or any(
        map(_FURNITURE_CLASS.fullmatch, classes)
    )


def _link_text(anchor: Tag) -> str:
    if text := anchor.get_text(" " if anchor.find(["div", "p", "br", *_HEADING_LEVELS]) else "").strip():
        return text
    image = anchor.find("img")
    return str(image.get("alt", "")) if image else ""
