"""What a page's <title>, <meta>, <link> and <base> elements say."""

import re
from collections.abc import Iterable

import msgspec
from selectolax.lexbor import LexborNode

from catalog.urls import SAVED_SUFFIX, host_of, normalize, origin_of, site_of
from crawler.extraction.directives import BOT_NAME, header_directives
from crawler.extraction.limits import MAX_DESCRIPTION_CHARS, MAX_TITLE_CHARS, MAX_URL_CHARS
from taxonomy.text import one_line

_PROMPT_SECONDS = 5  # a slower refresh leaves time to read the page, so it is only a link
_HOME_PATH = re.compile(r"(?:(?:index|default|home)(?:\.\w+|/)?)?", re.IGNORECASE)
_REFRESH = re.compile(r"\s*+(\d{1,9})[\d.]*+[\s;,]++(?:url\s*+=\s*+)?(?:'([^']*+)|\"([^\"]*+)|(.++))", re.I | re.A)


class Metadata(msgspec.Struct, gc=False):
    base: str
    title: str = ""
    description: str = ""
    canonical: str = ""
    refresh: str = ""
    prompt_refresh: bool = False
    directives: frozenset[str] = frozenset()


def read_metadata(url: str, elements: Iterable[LexborNode]) -> Metadata:
    said: dict[str, str] = {}  # the first of each kind counts
    canonicals, robots = set(), []
    for element in elements:
        tag, attributes = element.tag, element.attributes
        if tag == "meta":
            name = (attributes.get("name") or attributes.get("property") or "").lower()
            content = attributes.get("content") or ""
            if name in ("robots", BOT_NAME):
                robots.append(content)
            elif name in ("description", "og:description", "og:title"):
                said.setdefault(name, content)
            elif (attributes.get("http-equiv") or "").lower() == "refresh" and not _in_noscript(element):
                said.setdefault("refresh", content)
        elif tag == "title":
            said.setdefault("title", element.text())
        elif href := attributes.get("href"):
            if tag == "base":
                said.setdefault("base", href)
            elif "canonical" in (attributes.get("rel") or "").lower().split():
                canonicals.add(href)

    base = ("base" in said and _resolve(said["base"], url)) or url
    metadata = Metadata(
        base,
        _first_said(said, "title", "og:title")[:MAX_TITLE_CHARS],
        _first_said(said, "description", "og:description")[:MAX_DESCRIPTION_CHARS],
    )
    if robots:
        metadata.directives = header_directives("\n".join(robots))
    if canonicals:
        metadata.canonical = _believable(url, {_resolve(href, base) for href in canonicals})
    if refresh := _REFRESH.match(said.get("refresh", "")):
        target = _resolve(refresh[2] or refresh[3] or refresh[4] or url, base)
        if target != url:
            metadata.refresh, metadata.prompt_refresh = target, int(refresh[1]) <= _PROMPT_SECONDS
    return metadata


def _first_said(said: dict[str, str], name: str, fallback: str) -> str:
    return one_line(said.get(name, "")) or one_line(said.get(fallback, ""))


def _resolve(href: str, base: str) -> str:
    url = (len(href) <= MAX_URL_CHARS and normalize(href, base)) or ""
    return url if len(url) <= MAX_URL_CHARS else ""


def _in_noscript(element: LexborNode) -> bool:
    """There, a refresh leads to a page that asks for JavaScript."""
    return element.parent is not None and element.parent.tag == "noscript"


def _believable(url: str, canonicals: set[str]) -> str:
    """The canonical, unless there are several, it is on another site, or an inner page names the home page."""
    if len(canonicals) != 1:
        return ""
    canonical = canonicals.pop()
    if not canonical or canonical == url:
        return ""
    if (
        origin_of(canonical) != origin_of(url)
        and site_of(canonical) != site_of(url)
        and not host_of(url).endswith(SAVED_SUFFIX)
    ):
        return ""
    if not canonical.split("/", 3)[3] and not _HOME_PATH.fullmatch(url.split("/", 3)[3].partition("?")[0]):
        return ""
    return canonical
