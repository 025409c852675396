"""Find consent notices by their words, for those that no tag or class name gives away."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from crawler.extraction.layout import Layout

_MAX_NOTICE_CHARS = 6000
_MIN_NOTICE_SHARE = 0.7  # of an element's characters, in lines that use the words of consent

# A notice speaks for the site, to the reader. A recipe or an article does not.
_NOTICE = re.compile(
    r"\b(?:we(?: and our(?: \S++){1,3}?)?|(?:this|our) (?:web ?)?site)(?: also| may| would like to)? "
    r"(?:uses?|stores?|sets?|places?)\b[^.]{0,80}?cookies"
    r"|\b(?:accept|allow|reject|decline) (?:all )?cookies|\b(?:agree|consent) to (?:our|the) (?:use|storing) of"
    r"[^.]{0,20} cookies|(?:verwende[nt]|nutz(?:en|t)|utilis(?:e|ons)|utiliza(?:mos)?|usa(?:mos)?|utilizz(?:a|iamo)"
    r"|gebruik(?:t|en))\b[^.]{0,20} cookie"
)
_PURPOSE = re.compile(
    r"consent|privacy|brows|\bsite\b|website|experience|analy[sz]|analytic|advertis|personali[sz]|preferences|partners"
    r"|third.part|tracking|traffic|personal (?:data|information)|legitimate interest|your device|opt.out|vendors"
    r"|\b(?:accept|reject|agree|settings|necessary)\b|datenschutz|webse?ite|zustimm|sitio|\bsito\b|naveg|toestemming"
)
_ABOUT_CONSENT = re.compile(
    r"privacy|gdpr|cookie (?:polic|notice|banner|consent|law|statement|wall)|consent (?:banner|notice|management)"
    r"|(?:http|browser|web|internet|tracking|party|session|use of|about|what are) cookie|cookies (?:work|track|polic)"
)
_QUOTES = '"“‘«„'


def notices(layout: Layout, title: str) -> Iterator[tuple[int, int]]:
    """The first line of each notice, and the line after its last."""
    if "ookie" not in layout.text:
        return
    lines = layout.lines
    seeds = [number for number, line in enumerate(lines) if "ookie" in line and _is_notice(line)]
    if not seeds:
        return
    on_topic = bool(_ABOUT_CONSENT.search(title.lower()))
    top_headings = {heading.line for heading in layout.headings if heading.level == 1}
    sizes = [0, *accumulate(map(len, lines))]
    telling = [0, *accumulate(len(line) if _uses_consent_words(line) else 0 for line in lines)]
    found = {seed: (seed, seed + 1) for seed in seeds}
    for region in layout.regions:  # inner ones come first, so each notice grows to the largest element that fits
        first, end = region.first, region.end
        size = sizes[end] - sizes[first]
        if size > _MAX_NOTICE_CHARS or end - first == len(lines):
            continue
        inside = seeds[bisect_right(seeds, first - 1) : bisect_right(seeds, end - 1)]
        if (
            inside
            and telling[end] - telling[first] >= _MIN_NOTICE_SHARE * size
            and top_headings.isdisjoint(range(first, end))
        ):
            found.update(dict.fromkeys(inside, (first, end)))
    for first, end in set(found.values()):
        if end - first == 1:  # with no element of its own, it runs on while the lines keep to the subject
            while end < len(lines) and end not in found and end not in top_headings and _continues_notice(lines[end]):
                end += 1
        if not on_topic:
            yield first, end


def _is_notice(line: str) -> bool:
    line = line[:_MAX_NOTICE_CHARS].lower()
    match = _NOTICE.search(line)
    if match is None or (match.start() and line[match.start() - 1] in _QUOTES):
        return False
    return bool(_PURPOSE.search(line)) or line.rstrip(".!") == "we use cookies"


def _uses_consent_words(line: str) -> bool:
    return "ookie" in line or bool(_PURPOSE.search(line[:_MAX_NOTICE_CHARS].lower()))


def _continues_notice(line: str) -> bool:
    return len(_PURPOSE.findall(line[:_MAX_NOTICE_CHARS].lower())) + ("ookie" in line) >= 2
