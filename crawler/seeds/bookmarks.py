"""Bookmark exports, in the Netscape format that every browser writes."""

import re
from collections.abc import Iterator

from crawler.seeds.model import Mention
from taxonomy.graph import MAX_DEPTH
from taxonomy.sections import Section

# The browser's own folders, such as "Bookmarks bar", say nothing about their sites.
_BROWSER_FOLDERS = {"personal_toolbar_folder", "unfiled_bookmarks_folder"}
_FOLDER_EDGE = re.compile(r"<(/?)dl\b[^<>]*+>", re.IGNORECASE)
_OTHER_TAG = re.compile(r"<(?!/?(?:a|h3|dd)\b)[a-z/!?][^<>]*+>", re.IGNORECASE)
_ITEM = re.compile(r"<(?=(?:a|h3)\s|h3>)", re.IGNORECASE)
_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")


def bookmark_mentions(text: str) -> Iterator[Mention]:
    from bs4 import BeautifulSoup, NavigableString

    folders: list[str] = []
    name = ""
    for tag in BeautifulSoup(_flattened(text), "html.parser").find_all(["a", "h3", "hr"]):
        if tag.name == "h3":
            name = "" if _BROWSER_FOLDERS.intersection(tag.attrs) else tag.get_text()
        elif tag.name == "hr":
            folders[len(folders) - tag.has_attr("end") :] = [] if tag.has_attr("end") else [name]
            name = ""
        elif tag.has_attr("href"):
            section: Section = tuple(filter(None, folders[: 2 * MAX_DEPTH]))
            note = tag.find_next_sibling()
            words = note.next_sibling if note is not None and note.name == "br" else None
            description = str(words) if isinstance(words, NavigableString) else ""
            yield Mention(tag.sourceline or 1, str(tag["href"]).strip(), section, tag.get_text(), description)


def _flattened(text: str) -> str:
    """The format never closes most of its tags, so a parser would nest each bookmark inside the one before.

    Here every item is closed, and the edges of folders and the starts of notes become tags without content.
    Lines stay where they are. A bare `&` is escaped, or the parser would read `&region=` as `®ion=`.
    """
    parts = _FOLDER_EDGE.split(_BARE_AMPERSAND.sub("&amp;", text))
    for at, part in enumerate(parts):
        if at % 2:
            parts[at] = "</a></h3><hr end/>" if part else "</a></h3><hr/>"
        else:
            part = _ITEM.sub("</a></h3><", _OTHER_TAG.sub(lambda tag: "\n" * tag[0].count("\n"), part))
            parts[at] = re.sub(r"(?i)<dd\b[^<>]*+>", "</a><br/>", part)
    return "".join(parts)
