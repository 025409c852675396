"""Pages that have no markup."""

import re
from itertools import compress

from catalog.page import Page
from crawler.extraction.consent import without_notices
from crawler.extraction.language import language_of
from crawler.extraction.layout import Layout
from crawler.extraction.limits import MAX_TEXT_CHARS, MAX_TITLE_CHARS
from crawler.extraction.unfit import unfit_reason
from taxonomy.text import one_line

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_C0_BYTES = bytes([*range(0x0A), *range(0x0B, 0x20), 0x7F])
_C1_BYTES = re.compile(rb"\xc2[\x80-\x9f]")


def page_from_text(url: str, text: str, title: str = "") -> Page:
    title = one_line(title[: 4 * MAX_TITLE_CHARS])[:MAX_TITLE_CHARS]
    text = "\n".join(filter(None, map(one_line, text[: 4 * MAX_TEXT_CHARS].splitlines())))[:MAX_TEXT_CHARS]
    if "ookie" in text:
        lines = text.split("\n")
        text = "\n".join(compress(lines, without_notices(Layout(text, lines), title)))
    return Page(url, title, text, language=language_of(title, text), unfit=unfit_reason(title, text))


def blank_controls(text: str) -> str:
    """`text` with a space for each control character but the line break; the same object if it has none."""
    data = text.encode()  # scanning bytes takes a fifth of the time
    if len(data.translate(None, _C0_BYTES)) < len(data) or (0xC2 in data and _C1_BYTES.search(data)):
        return _CONTROL.sub(" ", text)
    return text
