"""Tell a response's format from its bytes, and read it accordingly."""

import re

from w3lib.encoding import html_body_declared_encoding, html_to_unicode, http_content_type_encoding, read_bom

from catalog.page import Page
from crawler.extraction.directives import header_directives
from crawler.extraction.limits import MAX_HTML_BYTES, MAX_LINKS
from crawler.extraction.markup import page_from_utf8
from crawler.extraction.pdf import page_from_pdf
from crawler.extraction.plain import page_from_text

_SNIFFED_BYTES = 1024
_PDF = re.compile(rb"[^<]{0,1000}?%PDF-\d")
_SIGNATURE = re.compile(rb"PK\x03\x04|GIF8[79]a|\x89PNG|\xff\xd8\xff|\x1f\x8b|%!PS|\{\\rtf")
_CONTROLS = bytes([*range(0x09), *range(0x0E, 0x1B), *range(0x1C, 0x20)])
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
        data = _as_utf8(url, body[:MAX_HTML_BYTES], content_type)
        media_type = content_type.partition(";")[0].partition(",")[0].strip().lower()
        if _is_html(data[:_SNIFFED_BYTES].decode(errors="replace"), media_type):
            return page_from_utf8(url, data, directives, max_links)
        if media_type in _TEXT_TYPES or media_type in _UNTRUSTED_TYPES:
            page = page_from_text(url, data.decode(errors="replace"))
        else:
            page = Page(url, unfit="unsupported")
    if "noindex" in directives:
        page.unfit = "noindex"
    return page


def _as_utf8(url: str, body: bytes, content_type: str) -> bytes:
    declared = http_content_type_encoding(content_type) or html_body_declared_encoding(body)
    if declared == "utf-8" and not read_bom(body)[0]:
        return body  # decoding and encoding again would add a tenth to a page's cost
    return html_to_unicode(content_type, body, url=url)[1].encode(errors="replace")


def _is_binary(start: bytes) -> bool:
    if _SIGNATURE.match(start):
        return True
    controls = len(start) - len(start.translate(None, _CONTROLS))
    return controls > max(1, _MAX_CONTROL_SHARE * len(start)) and not read_bom(start)[0]


def _is_html(start: str, media_type: str) -> bool:
    if media_type in _HTML_TYPES:
        return not _OTHER_XML.match(start)
    if media_type in _UNTRUSTED_TYPES and _TAG.search(start):
        return not _OTHER_XML.match(start)
    return bool(_HTML.match(start))
