"""Read pages from files instead of the web: WARC, JSON Lines, and saved HTML, PDF or text."""

from crawler.archives.files import read_pages

__all__ = ["read_pages"]
