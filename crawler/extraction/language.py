"""Tell a page's language from its words, since `lang` attributes are often missing or left at a template's default."""

import pycld2

_SAMPLE_CHARS = 300
_ISO_639_1 = {"iw": "he", "jw": "jv", "un": "", "xx": ""}  # where CLD2's codes differ


def language_of(title: str, text: str) -> str:
    """The ISO 639-1 code, or an empty string if the words do not tell."""
    if len(text) > _SAMPLE_CHARS:  # the middle is the part least likely to be a byline, an address or a table of facts
        start = (len(text) - _SAMPLE_CHARS) // 2
        sample = text[start : start + _SAMPLE_CHARS]
    else:
        sample = f"{title} {text}"
    try:
        code = pycld2.detect(sample, isPlainText=True)[2][0][1].partition("-")[0]
    except pycld2.error:  # it refuses noncharacters
        return ""
    return _ISO_639_1.get(code, code) if len(code) == 2 else ""
