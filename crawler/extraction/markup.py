"""Read an HTML page, with one parse."""

from itertools import compress

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from catalog.page import Page
from crawler.extraction.language import language_of
from crawler.extraction.layout import Anchor, Layout
from crawler.extraction.limits import MAX_HTML_BYTES, MAX_LINKS, MAX_PHRASE_CHARS, MAX_PHRASES_CHARS, MAX_TEXT_CHARS
from crawler.extraction.links import links_of
from crawler.extraction.main_text import content_lines, main_lines
from crawler.extraction.metadata import read_metadata
from crawler.extraction.nesting import tame
from crawler.extraction.unfit import unfit_reason
from crawler.extraction.walk import lay_out
from taxonomy.text import one_line

_HUB_LINKS = 20
_HUB_SHARE = 0.5  # of the characters outside furniture
_ENTRY_CHARS, _LIST_ENTRIES, _LIST_SHARE = 300, 50, 0.85


def page_from_html(url: str, html: str) -> Page:
    return page_from_utf8(url, html[:MAX_HTML_BYTES].encode(errors="replace"), frozenset(), MAX_LINKS)


def page_from_utf8(url: str, html: bytes, directives: frozenset[str], max_links: int) -> Page:
    """`directives` are those of the X-Robots-Tag header; the page's own meta tags add to them."""
    tree = LexborHTMLParser(tame(html), options=LexborDocumentOptions.WO_EVENTS)
    assert tree.root is not None  # the parser supplies <html>
    layout = lay_out(tree.root)
    metadata = read_metadata(url, layout.metadata)
    directives |= metadata.directives
    content = content_lines(layout, metadata.title)
    if (layout.has_furniture or not layout.lines) and not _has_prose(
        layout, content
    ):  # what looked like furniture is all that there is
        layout = lay_out(tree.root, pass_over_furniture=False)
        layout.has_furniture = False
        content = content_lines(layout, metadata.title)
    if metadata.refresh and not metadata.prompt_refresh:
        layout.anchors.append(Anchor(metadata.refresh, ""))

    main = main_lines(layout, content)
    title, text = metadata.title, "\n".join(compress(layout.lines, main))[:MAX_TEXT_CHARS]
    headings = [layout.lines[heading.line][:MAX_PHRASE_CHARS] for heading in layout.headings if main[heading.line]]
    emphasis = [one_line(phrase) for line, phrase in layout.emphasis if main[line : line + 1] == b"\1"]
    links, links_over_limit = links_of(
        layout,
        content,
        url=url,
        base=metadata.base,
        title=title,
        follow="nofollow" not in directives,
        max_links=max_links,
    )
    return Page(
        url,
        title,
        text,
        metadata.description,
        "\n".join(headings)[:MAX_PHRASES_CHARS],
        "\n".join(filter(None, emphasis))[:MAX_PHRASES_CHARS],
        language_of(title, text or metadata.description),
        hub=len(links) >= _HUB_LINKS and _is_hub(layout, content),
        canonical=metadata.canonical,
        redirect=metadata.refresh if metadata.prompt_refresh else "",
        unfit=unfit_reason(title, text) or ("noindex" if "noindex" in directives else ""),
        links_over_limit=links_over_limit,
        links=links,
    )


def _has_prose(layout: Layout, content: bytearray) -> bool:
    return content.count(1) > sum(content[heading.line] for heading in layout.headings)


def _is_hub(layout: Layout, content: bytearray) -> bool:
    """Mostly links, or a long list of links with a few words about each."""
    sizes, linked = list(map(len, compress(layout.lines, content))), list(compress(layout.linked, content))
    if sum(linked) > _HUB_SHARE * sum(sizes):
        return True
    entries = [size for size in compress(sizes, linked) if size <= _ENTRY_CHARS]
    return len(entries) >= _LIST_ENTRIES and sum(entries) > _LIST_SHARE * sum(sizes)
