"""Pages that have no markup."""

import re

from catalog.page import Page
from crawler.extraction.language import language_of
from crawler.extraction.limits import MAX_TEXT_CHARS, MAX_TITLE_CHARS
from crawler.extraction.unfit import unfit_reason

_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\ud800-\udfff\ufeff\ufffe\uffff]")


def page_from_text(url: str, text: str, title: str = "") -> Page:
    title = one_line(title[: 4 * MAX_TITLE_CHARS])[:MAX_TITLE_CHARS]
    text = "\n".join(filter(None, map(one_line, text[: 4 * MAX_TEXT_CHARS].splitlines())))[:MAX_TEXT_CHARS]
    return Page(url, title, text, language=language_of(title, text), unfit=unfit_reason(title, text))


def one_line(text: str) -> str:
    """`text` with single spaces between its words, and no control characters."""
    if not text.isprintable():
        text = " ".join(text.split())
        if not text.isprintable():
            text = _UNPRINTABLE.sub("", text)
    return " ".join(text.split()) if "  " in text else text.strip()
