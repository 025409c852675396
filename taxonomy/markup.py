"""XML as sites and exporters really write it, read as a stream. No entity is expanded and nothing is fetched."""

import html
import re
from collections.abc import Iterable, Iterator
from html.entities import html5

from lxml import etree

Element = etree._Element
_CHUNK = 1 << 18
_PROLOG = re.compile(r"\A(\s*)<\?xml[^>]{0,200}>")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")
_AMPERSAND = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)(\w+;)?", re.S)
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
        line = depth = 0
        try:
            for chunk in self._chunks():
                line += chunk.count("\n")
                parser.feed(chunk.encode(errors="replace"))
                for event, element in parser.read_events():
                    depth += 1 if event == "start" else -1
                    yield event, name_of(element), element
            parser.close()
        except etree.XMLSyntaxError as error:
            self.damage = line + 1, str(error.msg)
        # An undeclared prefix loses nothing, since namespaces are ignored.
        for fault in parser.feed_error_log.filter_from_fatals():
            self.damage = fault.line, fault.message
            return
        if depth and not self.damage:
            self.damage = line + 1, "the file ends too soon"

    def _chunks(self) -> Iterator[str]:
        for text in self._texts:
            # The text is decoded already, so the encoding that it declares no longer holds.
            text = _AMPERSAND.sub(_mend, _CONTROL.sub(" ", _PROLOG.sub(r"\1", text)))
            yield from (text[at : at + _CHUNK] for at in range(0, len(text), _CHUNK))


def _mend(match: re.Match[str]) -> str:
    """Keep a bare `&`, which the parser would drop from a URL with the word after it, and spell out HTML's entities."""
    if match[0].startswith("<"):
        return match[0]
    return html.escape(html5.get(match[1] or "", match[0]))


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
    return html.unescape(_TAG.sub(" ", text))


def _local(name: str) -> str:
    return name.rpartition("}")[2].rpartition(":")[2].lower()
