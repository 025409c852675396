"""Keep from the parser the markup on which the HTML standard's algorithm is quadratic.

In lexbor, 10,000 nested elements or attributes of one tag take up to a second, and ten times as many a hundred times
as long. 1,000 unclosed <b> tags with attributes are copied into each later paragraph: 270 MB from a 12 kB page.
"""

import re
from functools import cache
from typing import TYPE_CHECKING

from crawler.extraction.limits import MAX_TAGS

if TYPE_CHECKING:
    from numpy.typing import NDArray

_HARMLESS_BYTES, _HARMLESS_TAGS = 32_000, 400  # no page within both costs more than a fraction of a second
_MAX_OPEN_TAGS = 3000
_MAX_COPIES = 500_000  # formatting tags with attributes, times all tags
_MAX_FORMATTED_TAGS = 10_000  # on a page with more, even three copies of each formatting tag are too many
_LONG_TAG_BYTES = 8000
_MAX_ATTRIBUTES = 200

_NEVER_NESTED = b"p li td th tr br hr img input meta link option source area wbr "
_NEVER_NESTED += b"path use circle rect polygon ellipse stop"  # SVG's shapes close themselves
_FORMATTING = b"b i u s em tt big code font nobr small strike strong"
_FORMATTING_TAG = re.compile(rb"<(%b)(?=[\s/])" % _FORMATTING.replace(b" ", b"|"), re.IGNORECASE)
_ANY_FORMATTING_TAG = re.compile(rb"<(?:%b)(?=[\s/>])" % _FORMATTING.replace(b" ", b"|"), re.IGNORECASE)
_ATTRIBUTE = rb"""[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))?+"""
_CROWDED_TAG = re.compile(rb"</?[a-zA-Z][^\s/>]*+(?:%b){%d}" % (_ATTRIBUTE, _MAX_ATTRIBUTES))
_LONG_LINK = re.compile(rb"<[aA][\s/][^>]{%d}" % _LONG_TAG_BYTES)
_SCRIPT = re.compile(rb"<(script|style)[\s>][^<]*+(?:<(?!/\1)[^<]*+)*+[^>]*+>?", re.IGNORECASE)
_TOKEN = re.compile(rb"<!--.*?(?:-->|\Z)|<[!?][^>]*+>?|</?([a-zA-Z][^\s/>]*+)[^>]*+>?|<", re.DOTALL)
_KEPT = {b"a", b"title", b"meta", b"link", b"base"}
_INLINE = {b"span", *_FORMATTING.split()}
_WHOLE_TAG = re.compile(rb"""<[^\s/>]*+(?:[^"'>]|"[^"]*+"|'[^']*+')*+>""")


def tame(html: bytes, has_scripts: bool = True) -> bytes:
    """`html` cut at MAX_TAGS, and with less structure if that would be costly to parse."""
    if len(html) < _HARMLESS_BYTES and html.count(b"<") < _HARMLESS_TAGS:
        return html
    import numpy as np  # slow to import, and small pages need none of it

    data = np.frombuffer(html, np.uint8)
    starts = (data[:-4] == ord("<")).nonzero()[0]
    if len(starts) > MAX_TAGS:
        html, starts = html[: starts[MAX_TAGS]], starts[:MAX_TAGS]
    if not len(starts):
        return html
    long_tags = [*starts[:-1][starts[1:] - starts[:-1] > _LONG_TAG_BYTES].tolist(), int(starts[-1])]
    if (len(starts) > _MAX_OPEN_TAGS and _open_tags(data, starts) > _MAX_OPEN_TAGS) or _costly(html, long_tags):
        if has_scripts:  # their code, such as `i<n`, may be all that looks like bad markup
            return tame(_SCRIPT.sub(b" ", html), has_scripts=False)
        return _TOKEN.sub(_flat, html)
    if len(starts) > _MAX_FORMATTED_TAGS:
        return _ANY_FORMATTING_TAG.sub(b"<wbr", html)
    first_two = np.ndarray(len(data) - 2, "<u2", data, 1, (1,))[starts]
    suspects = starts[_formatting_starts()[first_two]]
    allowed = _MAX_COPIES // len(starts)
    if _formatting_tags(html, long_tags) or (
        len(suspects) > allowed and _formatting_tags(html, suspects.tolist()) > allowed
    ):
        # The attributes go to an empty element. Of equal formatting tags, the parser copies three at most.
        return _FORMATTING_TAG.sub(lambda tag: tag[0] + b"><wbr", html)
    return html


def _formatting_tags(html: bytes, starts: list[int]) -> int:
    return sum(1 for start in starts if _FORMATTING_TAG.match(html, start))


def _costly(html: bytes, long_tags: list[int]) -> bool:
    """Whether a tag has too many attributes, or a long link is left open and so is copied into later paragraphs."""
    for start in long_tags:
        if _CROWDED_TAG.match(html, start):
            return True
        if _LONG_LINK.match(html, start):
            end = html.find(b"</a>", start)
            if html.count(b"<", start, end if end > 0 else len(html)) > _HARMLESS_TAGS:
                return True
    return False


def _open_tags(data: "NDArray", starts: "NDArray") -> int:
    """An estimate of the greatest depth, from the first three letters of each tag."""
    import numpy as np

    letters, nests = _name_tables()
    closing = data[starts + 1] == ord("/")
    first, second, third = (letters[data[starts + closing + place]] for place in (1, 2, 3))
    names = first << 10 | second << 5 | third * (second > 0)
    steps = np.where(closing, -1, 1) * nests[names]
    depths = steps.cumsum()
    unclosed = np.bincount(names, steps).clip(0).sum()  # by name, since a stray end tag closes nothing
    return int(max(unclosed, (depths - np.minimum.accumulate(depths)).max()))


def _flat(token: re.Match[bytes]) -> bytes:
    """Keep the tags that we read and that cannot nest, and end a paragraph at the others."""
    tag, name = token[0], (token[1] or b"").lower()
    if not name:
        return b"&lt;" if tag == b"<" else b""
    if name in _KEPT and len(tag) <= _LONG_TAG_BYTES and _WHOLE_TAG.fullmatch(tag):
        return tag
    return b"" if name in _INLINE else b"<p>"


@cache
def _formatting_starts() -> "NDArray":
    """For each pair of bytes, whether a formatting tag with attributes may start with it."""
    import numpy as np

    table = np.zeros((256, 256), bool)
    for name in _FORMATTING.split():
        for second in name[1:2] + name[1:2].upper() or b" \t\n\r\f/":
            table[second, list(name[:1] + name[:1].upper())] = True
    return table.ravel()


@cache
def _name_tables() -> "tuple[NDArray, NDArray]":
    """A number from 1 to 26 for each byte that is a letter; and for each three of those, whether such a tag nests."""
    import numpy as np

    letters = np.zeros(256, np.intp)
    letters[ord("a") : ord("z") + 1] = letters[ord("A") : ord("Z") + 1] = range(1, 27)
    nests = np.ones((32, 32, 32), bool)
    nests[0] = False  # no letter follows the bracket, so it starts no tag
    for name in _NEVER_NESTED.split():
        nests[tuple(letters[list(name.ljust(3)[:3])])] = False
    return letters, nests.ravel()
