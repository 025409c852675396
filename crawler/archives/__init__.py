"""Read pages from files instead of the web: WARC, JSON Lines, and saved HTML, PDF or text."""

from crawler.archives.entries import Entry
from crawler.archives.files import read_entries, read_pages

__all__ = ["Entry", "read_entries", "read_pages"]
