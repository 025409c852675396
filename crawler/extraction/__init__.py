"""Turn a response into a Page: its own words, its links with their contexts, and whether it is worth a label."""

from crawler.extraction.formats import extract
from crawler.extraction.markup import page_from_html
from crawler.extraction.plain import page_from_text

__all__ = ["extract", "page_from_html", "page_from_text"]
