"""Read one page of a web directory, a links page or an "awesome" list. Nothing here fetches anything."""

import re
from functools import cache

import msgspec
from bs4 import BeautifulSoup, Tag
from w3lib.encoding import html_to_unicode

from catalog.urls import normalize, resolver
from crawler.extraction.limits import MAX_DESCRIPTION_CHARS, MAX_HTML_BYTES, MAX_TITLE_CHARS, MAX_URL_CHARS
from crawler.seeds.directory_lines import Line, Piece, lines_of, parse
from crawler.seeds.directory_links import Scope, is_below, is_share_button, place_of, same_host, unwrapped
from crawler.seeds.directory_sections import breadcrumb_lines, continuations, own_section
from crawler.seeds.headings import Headings, section_name
from taxonomy.graph import MAX_DEPTH
from taxonomy.sections import Section
from taxonomy.text import one_line

_LABEL_LEVEL = 7  # a line in bold ranks below every real heading, and a list item that heads a list below that
_MAX_LABEL_WORDS = 6
_SMALL_PRINT = re.compile(
    r"©|\bcopyright (?:\(c\) )?\d{4}|^\W*(?:powered|hosted|designed) by\b|all rights reserved", re.I
)
_ACTION = re.compile(
    r"(?:go )?back(?: to .*)?|log ?in|sign (?:in|up)|register|edit|details|report(?: .*)?|(?:read )?more\W*"
    r"|(?:add|submit|suggest|update)(?: an?| your)? (?:site|url|link|listing)|become an editor",
    re.IGNORECASE,
)
_SITE_PAGE = re.compile(
    r"about(?: us)?|contact(?: us)?|help|faq|search|privacy(?: policy)?|terms(?: of \w+)?|site ?map", re.IGNORECASE
)
_WORD = re.compile(r"\b(?!(?:sites?|links?|listings?|new)\b)[^\W\d_]{2}", re.IGNORECASE)  # but for "12 sites"
_ALPHANUMERIC = re.compile(r"[^\W_]")
_VISIT = re.compile(r"(?:(?:visit )?(?:web ?)?site|visit|link|home ?page|(?:click )?here)\W*", re.IGNORECASE)
_NO_TITLE = re.compile(rf"{_VISIT.pattern}|(?:https?://|www\.)\S*|\W*", re.IGNORECASE)


class Subsection(msgspec.Struct, frozen=True):
    """If `cross_listed`, the URL is not under this page's, and this page's section may be a second parent."""

    url: str
    name: str
    cross_listed: bool = False


class Entry(msgspec.Struct, frozen=True):
    url: str
    title: str
    description: str
    section: Section  # the page's own, then the headings above the entry


class DirectoryPage(msgspec.Struct):
    section: Section  # from the directory's root, whose own section is empty
    subsections: list[Subsection] = []
    more: list[str] = []  # the section's other pages
    entries: list[Entry] = []


def read_directory_page(url: str, body: bytes, content_type: str, root_url: str) -> DirectoryPage:
    """`root_url` is where the directory starts, after any redirect. URLs are normalized. No body makes this raise."""
    soup = parse(html_to_unicode(content_type, body[:MAX_HTML_BYTES])[1])
    return _Reader(soup, url, Scope(root_url)).read()


class _Item:
    """An entry whose description is still being read."""

    def __init__(self, url: str, title: str, section: Section, item: int) -> None:
        self.url, self.title, self.section, self.item = url, one_line(title)[:MAX_TITLE_CHARS], section, item
        self.text = ""

    def add(self, text: str) -> None:
        if len(self.text) < 4 * MAX_DESCRIPTION_CHARS:  # it still has the source's white space
            self.text += text

    @property
    def is_described(self) -> bool:
        return bool(_ALPHANUMERIC.search(self.text))

    def entry(self) -> Entry:
        description = one_line(self.text).lstrip("-–—:,;|·•. ").rstrip("|·• ") if self.is_described else ""
        return Entry(self.url, self.title, description[:MAX_DESCRIPTION_CHARS], self.section[:MAX_DEPTH])


class _Reader:
    def __init__(self, soup: BeautifulSoup, url: str, scope: Scope) -> None:
        self.soup, self.url, self.scope = soup, url, scope
        base = soup.find("base", href=True)
        self.base = (normalize(str(base["href"]), url) if base else None) or url
        self._resolved = cache(resolver(self.base))
        # On a code host the list is the rendered README, and the host's other pages are listed sites like any.
        self.readme = soup.find(class_="markdown-body")
        self.more, self.place = continuations(soup.find_all(["a", "link"], href=True), self.resolve, url, scope)
        self.items: list[_Item] = []
        self.open: _Item | None = None
        self.card: _Item | None = None  # a heading and its text, in case a link to a site follows
        self.subsections: dict[str, Subsection] = {}
        self.in_menus: dict[str, Subsection] = {}

    def resolve(self, anchor: Tag | None) -> str | None:
        href = str(anchor["href"]).strip() if anchor else "#"
        return None if href.startswith("#") or len(href) > MAX_URL_CHARS else self._resolved(href)

    def read(self) -> DirectoryPage:
        lines = list(lines_of(self.readme or self.soup))
        trail = breadcrumb_lines(lines, self.resolve, self.place, self.scope)
        self.section = own_section(trail, self.resolve, self._heading(lines), self.place, self.scope)
        self.headings = Headings("".join(self.section[-1:]))
        self.above = {place_of(url) for line in trail for p in line.pieces if (url := self.resolve(p.anchor))}
        self.above |= {self.place, self.scope.root, *map(place_of, self.more)}
        for line in lines:
            if not any(line is crumbs for crumbs in trail[:1]):
                self._read_line(line)
        entries = {(item.url, item.section): item.entry() for item in reversed(self.items)}
        subsections = self.subsections if self.subsections or entries else self.in_menus
        return DirectoryPage(
            self.section, list(subsections.values()), list(self.more), list(reversed(entries.values()))
        )

    def _heading(self, lines: list[Line]) -> str:
        """The page's title: its first heading that is not the site's name, or else the start of its <title>."""
        for line in lines:
            if line.context.heading in (1, 2) and not (line.context.furniture or any(p.anchor for p in line.pieces)):
                return line.text
        return re.split(r" [|–—-] ", one_line(self.soup.title.get_text()))[0] if self.soup.title else ""

    def _read_line(self, line: Line) -> None:
        context = line.context
        pieces = [
            (piece, self._listed_url(piece)) for piece in line.pieces if not (piece.furniture or piece.breadcrumbs)
        ]
        lists_sites = any(url for _, url in pieces)
        for piece in line.pieces:
            if piece.furniture and (found := self._subsection(piece)) and not found.cross_listed:
                self.in_menus.setdefault(found.url, found)
        if self.open and (self.open.item != context.item or (not context.item and self.open.is_described)):
            self.open = None
        if context.heading == 1 and context.furniture:
            self.headings.open(1, "")
        if not pieces or (not context.list_depth and _SMALL_PRINT.search(line.text) and not pieces[0][1]):
            return
        if not lists_sites and (level := self._heading_level(line)):
            text = "".join(piece.text for piece, _ in pieces)
            self.headings.close(level)
            self.open, self.card = None, _Item("", text, self.section + self.headings.section, 0)
            self.headings.open(level, text)
        elif lists_sites and (context.heading or context.list_depth):
            self.headings.close(context.heading or _LABEL_LEVEL + context.list_depth)
        elif not lists_sites and any(self.resolve(piece.anchor) in self.more for piece, _ in pieces):
            self.open = self.card = None  # the pager describes nothing
        if not self.headings.is_aside:
            self._read_pieces(pieces, line)

    def _heading_level(self, line: Line) -> int:
        context, words = line.context, line.text.split()
        if context.heading:
            return context.heading
        if (self.open and (context.item or not line.pieces[0].label)) or not 0 < len(words) <= _MAX_LABEL_WORDS:
            return 0
        if any(piece.anchor for piece in line.pieces) or words[-1][-1] in ".!":
            return 0
        if context.list_depth:
            return _LABEL_LEVEL + context.list_depth
        return _LABEL_LEVEL if all(piece.label for piece in line.pieces if piece.text.strip(" :\n")) else 0

    def _read_pieces(self, pieces: list[tuple[Piece, str | None]], line: Line) -> None:
        before: list[str] = []  # the line's text since its start or its last entry
        worded, in_list = False, bool(line.context.item)
        in_prose = any(_WORD.search(piece.text) for piece, _ in pieces if not piece.anchor)
        for piece, url in pieces:
            if url and self.open and url == self.open.url:  # a picture, a title and a spelled-out URL are one entry
                if _NO_TITLE.fullmatch(self.open.title) and piece.text.strip():
                    self.open.title = one_line(piece.text)[:MAX_TITLE_CHARS]
            elif url and not (self.open and worded and in_list):
                self._start_entry(url, piece.text, "".join(before) if worded else "", line.context.item)
                before, worded = [], False
            elif not (url or (self.open and (worded or in_list))) and (found := self._subsection(piece)):
                if not (found.cross_listed and in_prose and "@" not in piece.text):  # a mention is no listing
                    self.subsections.setdefault(found.url, found)
                self.open = self.card = None
            elif piece.anchor and not (worded or in_list or _ACTION.fullmatch(piece.text)):
                self.open = None  # something else is listed here, such as an FTP site
            elif not (piece.anchor and _ACTION.fullmatch(piece.text)):
                before.append(piece.text)
                worded = worded or bool(_ALPHANUMERIC.search(piece.text))
                if (described := self.open or self.card) and not line.context.heading:
                    described.add(piece.text)
        if described := self.open or self.card:
            described.add(" ")

    def _start_entry(self, url: str, text: str, words_before: str, item: int) -> None:
        """A link that says only "Visit" or its own URL takes its title from the words or the heading before it."""
        if self.card and _VISIT.fullmatch(text) and not words_before:
            self.open, self.card.url, self.card.item = self.card, url, item
        else:
            title = words_before.strip(" :-–—\n") if words_before and _NO_TITLE.fullmatch(text[:300]) else text
            self.open = _Item(url, title, self.section + self.headings.section, item)
        self.items.append(self.open)
        self.card = None

    def _listed_url(self, piece: Piece) -> str | None:
        """Where the link leads, if that is out of the directory."""
        if not piece.anchor or not (link := self.resolve(piece.anchor)) or is_share_button(link):
            return None
        if self.readme and piece.anchor.find("img") and not piece.anchor.get_text().strip():
            return None  # a badge
        target = unwrapped(link, self.url)
        if not same_host(target, self.url) or (self.readme and target not in self.scope):
            return target
        marks = {*piece.anchor.get_attribute_list("rel"), piece.anchor.get("target")}
        return link if self.scope.is_hop(link, bool(marks & {"nofollow", "external", "_blank"})) else None

    def _subsection(self, piece: Piece) -> Subsection | None:
        url, name = self.resolve(piece.anchor), section_name(piece.text)
        if self.readme or not url or url not in self.scope or not name or _ACTION.fullmatch(name):
            return None
        place = place_of(url)
        reorders = place[0] == self.place[0] and any(key in ("sort", "order", "view", "lang") for key, _ in place[1])
        if place in self.above or reorders or (is_below(self.place, place) and "?" not in url):
            return None
        if _SITE_PAGE.fullmatch(name) and not (self.section and is_below(place, self.place)):
            return None
        below = is_below(place, self.place) or (self.place == self.scope.root and "@" not in piece.text)
        return Subsection(url, name, not below)
