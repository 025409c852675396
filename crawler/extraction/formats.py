"""Tell a response's format from its bytes, and read it accordingly."""

import re

from w3lib.encoding import html_to_unicode, read_bom

from catalog.page import Page
from crawler.extraction.directives import header_directives
from crawler.extraction.limits import MAX_HTML_BYTES, MAX_LINKS
from crawler.extraction.markup import page_from_html
from crawler.extraction.pdf import page_from_pdf
from crawler.extraction.plain import page_from_text

_SNIFFED_BYTES = 1024
_PDF = re.compile(rb"[^<]{0,1000}?%PDF-\d")
_SIGNATURE = re.compile(rb"PK\x03\x04|GIF8[79]a|\x89PNG|\xff\xd8\xff|\x1f\x8b|%!PS|\{\\rtf")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_MAX_CONTROL_SHARE = 0.03  # compressed data has 10%; a real page may have a stray one
_HTML = re.compile(
    r"\s*+(?:<\?xml[^>]*+>\s*+)?(?:<!--.*?-->\s*+)*+<(?:!doctype\s+html|html|head|body|title|meta|h1|div|p|a|table)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_OTHER_XML = re.compile(r"\s*+(?:<\?xml[^>]*+>\s*+)*+<(?:rss|feed|urlset|sitemapindex|svg|rdf:RDF|opml)[\s>]")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*+>")
_HTML_TYPES = {"text/html", "application/xhtml+xml"}
_TEXT_TYPES = {"text/plain", "text/markdown"}
_UNTRUSTED_TYPES = {"", "application/octet-stream", "application/pdf", "application/unknown", "*/*"}


def extract(url: str, body: bytes, content_type: str = "", robots_header: str = "", max_links: int = MAX_LINKS) -> Page:
    """Read the body of a 200 response from the normalized `url`. No body makes this raise.

    `robots_header` is X-Robots-Tag; if the response has several, give one a line.
    """
    directives = header_directives(robots_header)
    if b"%PDF-" in body[:_SNIFFED_BYTES] and _PDF.match(body):
        page = page_from_pdf(url, body)
    elif _is_binary(body[:_SNIFFED_BYTES]):
        page = Page(url, unfit="unsupported")
    else:
        text = html_to_unicode(content_type, body[:MAX_HTML_BYTES], url=url)[1]
        media_type = content_type.partition(";")[0].partition(",")[0].strip().lower()
        if _is_html(text, media_type):
            return page_from_html(url, text, directives, max_links)
        if media_type in _TEXT_TYPES or media_type in _UNTRUSTED_TYPES:
            page = page_from_text(url, text)
        else:
            page = Page(url, unfit="unsupported")
    if "noindex" in directives:
        page.unfit = "noindex"
    return page


def _is_binary(start: bytes) -> bool:
    if _SIGNATURE.match(start):
        return True
    return len(_CONTROL.findall(start)) > max(1, _MAX_CONTROL_SHARE * len(start)) and not read_bom(start)[0]


def _is_html(text: str, media_type: str) -> bool:
    if media_type in _HTML_TYPES:
        return not _OTHER_XML.match(text, 0, _SNIFFED_BYTES)
    if media_type in _UNTRUSTED_TYPES and _TAG.search(text, 0, _SNIFFED_BYTES):
        return not _OTHER_XML.match(text, 0, _SNIFFED_BYTES)
    return bool(_HTML.match(text, 0, _SNIFFED_BYTES))
