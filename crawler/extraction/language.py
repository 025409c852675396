"""Tell a page's language from its words, since `lang` attributes are often missing or left at a template's default."""

import pycld2

_SAMPLE_SIZES = (300, 3000)  # in characters; the first costs 25 µs and nearly always tells
_ISO_639_1 = {"iw": "he", "jw": "jv", "un": "", "xx": ""}  # where CLD2's codes differ
_SURE_PERCENT = 90


def language_of(title: str, text: str) -> str:
    """The ISO 639-1 code, or an empty string if the words do not tell."""
    for size in _SAMPLE_SIZES:
        # The middle is the part least likely to be a byline, an address or a table of facts.
        start = (len(text) - size) // 2
        sample = text[start : start + size] if start > 0 else f"{title} {text}"
        try:
            reliable, _, ((_, code, percent, _), *_) = pycld2.detect(sample, isPlainText=True)
        except pycld2.error:  # it refuses noncharacters
            return ""
        if start <= 0 or (reliable and percent >= _SURE_PERCENT):
            break
    code = code.partition("-")[0]
    return _ISO_639_1.get(code, code) if len(code) == 2 else ""
