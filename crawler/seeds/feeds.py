"""Seeds in XML: sitemaps and their indexes, RSS, Atom, OPML, and the Open Directory's content dump."""

import re
from collections.abc import Iterable, Iterator

from catalog.urls import normalize
from crawler.seeds.model import Mention
from taxonomy.formats.open_directory import topic_section
from taxonomy.graph import MAX_DEPTH
from taxonomy.markup import Element, XmlStream, attributes, child_text, forget, name_of, without_tags

_ROOT = re.compile(r"<(?:\w+:)?(?:urlset|sitemapindex|rss|feed|opml|rdf)[\s>]", re.IGNORECASE)
# Feed readers copy a feed's description into OPML without escaping its tags.
_OUTLINE_TEXT = re.compile(r' (?:text|title|description)="[^"<]*+<[^"]*+"(?=\s*(?:\w+=|/?>))')
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"


def is_feed(start: str) -> bool:
    return start.lstrip().startswith("<") and bool(_ROOT.search(start))


def feed_mentions(texts: Iterable[str], base: str | None = None) -> Iterator[Mention]:
    """`base` is the URL that the XML came from, if any."""
    stream = XmlStream(_OUTLINE_TEXT.sub(lambda match: match[0].replace("<", "&lt;"), text) for text in texts)
    outlines: list[str] = []
    for event, name, element in stream:
        if name == "outline":
            if event == "end":
                outlines.pop()
                continue
            given = attributes(element)
            title = given.get("text") or given.get("title", "")
            if address := given.get("htmlurl") or given.get("url") or given.get("xmlurl"):
                section, description = tuple(outlines[: 2 * MAX_DEPTH]), without_tags(given.get("description", ""))
                yield Mention(element.sourceline, address.strip(), section, title, description)
            outlines.append(title)
        elif event == "end" and (reader := _READERS.get(name)) and _is_record(element):
            for mention in reader(element):
                if not mention.address.startswith(("http://", "https://")) and mention.address:
                    mention.address = normalize(mention.address, _base(element, base)) or mention.address
                yield mention
            forget(element)
    if stream.damage:
        line, fault = stream.damage
        yield Mention(line, "", fault=f"damaged XML, so entries may be missing ({fault.strip()})")


def _is_record(element: Element) -> bool:
    """A feed's logo has a `url` too, and a listed site has a `topic`."""
    parent = element.getparent()
    return parent is not None and name_of(parent) in ("urlset", "sitemapindex", "channel", "feed", "rdf", "rss")


def _base(element: Element, base: str | None) -> str | None:
    for holder in reversed([element, *element.iterancestors()]):
        if stated := holder.get(_XML_BASE):
            base = normalize(stated, base) or base
    return base


def _sitemap_entry(element: Element) -> Iterator[Mention]:
    address = child_text(element, "loc") or (element.text or "").strip()
    title = next((child_text(child, "title") for child in element if name_of(child) == "news"), "")
    yield Mention(element.sourceline, address, title=title, is_listing=name_of(element) == "sitemap")


def _feed_entry(element: Element) -> Iterator[Mention]:
    links = (attributes(child) for child in element if name_of(child) == "link")
    pages = [link for link in links if link.get("rel", "alternate") == "alternate" and link.get("href")]
    address = child_text(element, "link") or next((link["href"].strip() for link in pages), "")
    if not address:
        permanent = all(attributes(child).get("ispermalink") != "false" for child in element)
        address = child_text(element, "guid") if permanent else ""
    title, description = child_text(element, "title"), child_text(element, "description", "summary")
    yield Mention(element.sourceline, address, (), without_tags(title), without_tags(description))


def _dump_topic(element: Element) -> Iterator[Mention]:
    section = topic_section(attributes(element).get("id", ""))
    for child in element:
        if name_of(child) in ("link", "link1"):
            yield Mention(child.sourceline, attributes(child).get("resource", ""), section)


def _dump_page(element: Element) -> Iterator[Mention]:
    address, section = attributes(element).get("about", ""), topic_section(child_text(element, "topic"))
    yield Mention(
        element.sourceline, address, section, child_text(element, "title"), child_text(element, "description")
    )


_READERS = {
    "url": _sitemap_entry,
    "sitemap": _sitemap_entry,
    "item": _feed_entry,
    "entry": _feed_entry,
    "topic": _dump_topic,
    "externalpage": _dump_page,
}
