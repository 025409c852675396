"""Where a directory page stands: its section, and the pages that continue it."""

import re
from collections.abc import Callable, Iterable
from itertools import takewhile

from bs4 import Tag

from crawler.seeds.directory_lines import Line, Piece
from crawler.seeds.directory_links import Place, Scope, is_below, place_of, same_host, unnumbered
from crawler.seeds.headings import section_name
from taxonomy.graph import MAX_DEPTH
from taxonomy.sections import Section
from taxonomy.text import name_key, one_line

Resolve = Callable[[Tag | None], str | None]
Crumb = tuple[str, str | None]  # name, URL
_PAGER_TEXT = re.compile(
    r"\W*(?:(?:page )?\d{1,4}(?:-\d+)?|(?:next|prev|previous|older|newer|last|first|more)(?: \w+){0,2})?\W*", re.I
)
_SEPARATOR = re.compile(r"[>›»→]|(?:^|\s)[/:|](?:\s|$)|^:|::")
_LEAD_IN = re.compile(r"you are (?:here|in)|location|path|", re.IGNORECASE)


def continuations(anchors: Iterable[Tag], resolve: Resolve, url: str, scope: Scope) -> tuple[dict[str, None], Place]:
    """The URLs of the section's other pages, in order, and the place that they all share."""
    own = shared = place_of(url)
    more: dict[str, None] = {}
    for anchor in anchors:
        stated = bool({"next", "prev"}.intersection(map(str, anchor.get_attribute_list("rel"))))
        text = one_line(anchor.get_text())
        if not (stated or (0 < len(text) < 40 and _PAGER_TEXT.fullmatch(text))):
            continue
        if not (target := resolve(anchor)) or target == url or target not in scope:
            continue
        place = place_of(target)
        counts_pages = not re.fullmatch(r"\d{4}", text)  # a year names a section
        if place == own or (counts_pages and unnumbered(place) == own):
            more[target] = None
        elif counts_pages and text and unnumbered(own) in (place, unnumbered(place)):
            more[target], shared = None, unnumbered(own)
    return more, shared


def breadcrumb_lines(lines: list[Line], resolve: Resolve, place: Place, scope: Scope) -> list[Line]:
    """The lines that are marked as breadcrumbs or, failing that, the first that looks like them."""

    def is_marked(line: Line) -> bool:
        return any(piece.breadcrumbs for piece in line.pieces)

    start = next((at for at, line in enumerate(lines) if is_marked(line)), None)
    if start is not None:
        return [
            Line(line.context, [p for p in line.pieces if p.breadcrumbs])
            for line in takewhile(is_marked, lines[start:])
        ]
    for line in lines:
        urls = [resolve(piece.anchor) for piece in line.pieces[: 4 * MAX_DEPTH] if piece.anchor]
        between = "".join(piece.text for piece in line.pieces if not piece.anchor)
        if urls and all(urls) and len(line.text) < 500 and _SEPARATOR.search(between):
            places = [place_of(url) for url in urls if url and same_host(url, scope.root_url)]
            from_root = scope.root in places and re.search("[>›»→]", between)
            lead_here = len(places) == len(urls) and all(p == place or is_below(place, p) for p in places)
            if from_root or (lead_here and "|" not in between):
                return [line]
    return []


def own_section(trail: list[Line], resolve: Resolve, heading: str, place: Place, scope: Scope) -> Section:
    """From the breadcrumbs, else from the URL, else from the heading. The root's section is empty."""
    if place == scope.root:
        return ()
    from_url = scope.section(place)
    crumbs = [crumb for line in trail for piece in line.pieces for crumb in _crumbs(piece, resolve)]
    above = [at for at, (_, url) in enumerate(crumbs) if url and (url not in scope or place_of(url) == scope.root)]
    start = above[-1] + 1 if above else int(bool(crumbs) and name_key(crumbs[0][0]) in ("home", "top"))
    names = [name for name, _ in crumbs[start:]]
    if crumbs and (last := crumbs[-1][1]) and place_of(last) != place:  # the trail may stop short of this page
        own = [section_name(heading)] if heading else list(from_url[-1:])
        names += own if is_below(place, place_of(last)) or own != names[-1:] else []
    return tuple(filter(None, names or from_url or [section_name(heading)]))[:MAX_DEPTH]


def _crumbs(piece: Piece, resolve: Resolve) -> list[Crumb]:
    if piece.anchor:
        return [(section_name(piece.text), resolve(piece.anchor))]
    names = (section_name(part) for part in _SEPARATOR.split(one_line(piece.text)))
    return [(name, None) for name in names if not _LEAD_IN.fullmatch(name) and any(map(str.isalnum, name))]
