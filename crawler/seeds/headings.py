"""The sections that a page's headings make."""

import re

from taxonomy.sections import Section
from taxonomy.text import name_key, one_line

MAX_NAME_CHARS = 100  # a longer heading is a sentence
_TRAILER = re.compile(r"(?:[\s,|:–—-]*\(?\bpage \d+(?: of \d+)?\)?|\s*[(\[][\d,.]+[)\]]|\s*[@:¶🔗])$", re.I)
# These head a part of the page without naming a subject.
_NO_SUBJECT = re.compile(
    r"(?:(?:all|web|external|featured|listed|useful|our|my|top|main) )?"
    r"(?:sites|websites|links|listings|entries|results|(?:sub-? ?)?(?:categories|sections)|(?:table of )?contents)"
    r"(?: in this (?:category|section))?(?: [\d,]+)?"
)
# The links under these are not listed by the section.
_ASIDE = re.compile(
    r"see also|related (?:categories|sections)(?: \d+)?|(?:this category in )?other languages(?: \d+)?"
    r"|contribut(?:e|ing|ors|ions)|licen[cs]e|(?:our )?sponsors|sponsored(?: links| listings)?|advertisements?"
    r"|follow us|share(?: this(?: page)?)?|footnotes|acknowledge?ments|about us|contact us"
)


def section_name(text: str) -> str:
    """A heading, a breadcrumb or a link's text, without the count or page number after it."""
    name = one_line(text)[: 2 * MAX_NAME_CHARS].lstrip("#¶ ")
    for _ in range(3):
        name = _TRAILER.sub("", name)
    return name


class Headings:
    """The headings in force at a point of a page. The first of level 1, and the section's own name, are its title."""

    def __init__(self, own_name: str = "") -> None:
        self._own_name = name_key(own_name)
        self._titled = False
        self._open: list[tuple[int, str, bool]] = []  # level, subject if it names one, whether it is an aside

    def open(self, level: int, text: str) -> None:
        name = section_name(text)
        key = name.casefold()
        is_title = (level == 1 and not self._titled) or key == self._own_name
        self._titled |= level == 1
        self.close(level)
        names_subject = not (is_title or _NO_SUBJECT.fullmatch(key) or len(name) > MAX_NAME_CHARS)
        self._open.append((level, name if names_subject else "", not is_title and bool(_ASIDE.fullmatch(key))))

    def close(self, level: int) -> None:
        while self._open and self._open[-1][0] >= level:
            self._open.pop()

    @property
    def section(self) -> Section:
        return tuple(name for _, name, _ in self._open if name)

    @property
    def is_aside(self) -> bool:
        return any(aside for _, _, aside in self._open)
