"""XML as sites and exporters really write it, read as a stream. No entity is expanded and nothing is fetched."""

import html
import re
from collections.abc import Iterable, Iterator
from html.entities import html5
from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element
_CHUNK = 1 << 18
_MAX_TEXT = 4000  # also keeps `&#...;` under the number of digits at which int() raises
_PROLOG = re.compile(r"\A(\s*)<\?xml[^>]{0,200}>")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_AMPERSAND = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(#?\w{1,32};)?", re.S)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")


class XmlStream:
    """Gives `("start" | "end", name, element)`, with names in lower case and without namespace.

    It reads on past damage where it can. Afterwards `damage` is the line and description of the first fault.
    """

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = texts
        self.damage: tuple[int, str] | None = None

    def __iter__(self) -> Iterator[tuple[str, str, Element]]:
        parser = etree.XMLPullParser(
            ("start", "end"), recover=True, resolve_entities=False, no_network=True, remove_comments=True
        )
        line = 1
        try:
            for chunk in self._chunks():
                line += chunk.count("\n")
                parser.feed(chunk.encode(errors="replace"))
                yield from ((event, name_of(element), element) for event, element in parser.read_events())
            parser.close()
        except etree.XMLSyntaxError as error:
            self.damage = line, str(error.msg)
        # Lesser faults, such as an undeclared prefix, lose nothing.
        if faults := parser.feed_error_log.filter_from_fatals():
            self.damage = faults[0].line, faults[0].message
        last = list(parser.read_events())
        while self.damage and last and last[-1][0] == "end":  # the parser closed what was cut off: half a URL, perhaps
            last.pop()
        yield from ((event, name_of(element), element) for event, element in last)

    def _chunks(self) -> Iterator[str]:
        for text in self._texts:
            # The text is decoded already, so the encoding that it declares no longer holds.
            text = _AMPERSAND.sub(_mend, _CONTROL.sub(" ", _PROLOG.sub(r"\1", text)))
            yield from (text[at : at + _CHUNK] for at in range(0, len(text), _CHUNK))


def _mend(match: re.Match[str]) -> str:
    """Write entities, HTML's too, and bare ampersands as numbers.

    The parser would drop a bare `&` from a URL with the word after it and, once it has met damage, `&amp;` as well.
    """
    if match[0].startswith("<"):
        return match[0]
    if match[1] and (match[1] in html5 or match[1].startswith("#")):
        return "".join(f"&#{ord(character)};" for character in _CONTROL.sub(" ", html.unescape(match[0])))
    return "&#38;" + match[0][1:]


def name_of(element: Element) -> str:
    return _local(str(element.tag))


def attributes(element: Element) -> dict[str, str]:
    return {_local(name): value for name, value in element.items()}


def child_text(element: Element, *names: str) -> str:
    """The text of the first child that has one of these names and any text."""
    texts = ("".join(child.itertext()).strip() for child in element if name_of(child) in names)
    return next(filter(None, texts), "")


def forget(element: Element) -> None:
    """Free a finished element and those before it, so that a stream of any length fits in memory."""
    element.clear()
    while element.getprevious() is not None and (parent := element.getparent()) is not None:
        del parent[0]


def without_tags(text: str) -> str:
    """Descriptions in feeds and dumps are often HTML."""
    return html.unescape(_TAG.sub(" ", text)[:_MAX_TEXT])


def _local(name: str) -> str:
    return name.rpartition("}")[2].rpartition(":")[2].lower()
