"""Read an HTML page, with one parse."""

from itertools import compress

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from catalog.page import Page
from crawler.extraction.language import language_of
from crawler.extraction.layout import Anchor, Layout, lay_out
from crawler.extraction.limits import MAX_HTML_BYTES, MAX_LINKS, MAX_PHRASE_CHARS, MAX_PHRASES_CHARS, MAX_TEXT_CHARS
from crawler.extraction.links import links_of
from crawler.extraction.main_text import content_lines, main_lines
from crawler.extraction.metadata import read_metadata
from crawler.extraction.plain import one_line
from crawler.extraction.unfit import unfit_reason

_HUB_LINKS = 20
_HUB_SHARE = 0.5  # of the characters outside furniture


def page_from_html(url: str, html: str, directives: frozenset[str] = frozenset(), max_links: int = MAX_LINKS) -> Page:
    """`directives` are those of the X-Robots-Tag header; the page's own meta tags add to them."""
    tree = LexborHTMLParser(html[:MAX_HTML_BYTES].encode(errors="replace"), options=LexborDocumentOptions.WO_EVENTS)
    assert tree.root is not None  # the parser supplies <html>
    layout = lay_out(tree.root)
    metadata = read_metadata(url, layout.metadata)
    directives |= metadata.directives
    if metadata.refresh and not metadata.prompt_refresh:
        layout.anchors.append(Anchor(metadata.refresh, "", "", 0))

    content = content_lines(layout)
    main = main_lines(layout, content)
    title, text = metadata.title, "\n".join(compress(layout.lines, main))[:MAX_TEXT_CHARS]
    headings = [layout.lines[heading.first][:MAX_PHRASE_CHARS] for heading in layout.headings if main[heading.first]]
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


def _is_hub(layout: Layout, content: bytearray) -> bool:
    return sum(compress(layout.linked, content)) > _HUB_SHARE * sum(map(len, compress(layout.lines, content)))
