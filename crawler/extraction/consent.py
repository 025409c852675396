"""Find consent notices by their words, for those that no tag or class name gives away."""

import re
from itertools import compress

from crawler.extraction.layout import Layout

_MAX_NOTICES, _MAX_NOTICE_LINES, _MAX_NOTICE_CHARS = 10, 30, 6000
_MAX_OTHER_SHARE = 0.4  # of a notice's characters, in lines with none of the words of consent
_MAX_CAPTION_CHARS = 40  # in such lines at its two ends, as "Cookies" and "Got it" are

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


def without_notices(layout: Layout, title: str) -> bytearray:
    """A flag for each line: 0 if it is part of a notice. A page about cookies or privacy keeps every line."""
    lines = layout.lines
    flags = bytearray(b"\1") * len(lines)
    if "ookie" not in layout.text or _ABOUT_CONSENT.search(title.lower()):
        return flags
    seeds = [number for number, line in enumerate(lines) if "ookie" in line and _is_notice(line)][:_MAX_NOTICES]
    headlines = {heading.line for heading in layout.headings if heading.level == 1}
    kept = flags.copy()
    for seed in seeds:
        if kept[seed]:
            first, end = _extent(layout, seed, headlines)
            kept[first:end] = bytes(end - first)
    if kept.count(1) <= len(headlines) and ("ookie" in title or not headlines):
        return flags  # there is nothing else, so this is what the page is about
    return kept


def _extent(layout: Layout, seed: int, headlines: set[int]) -> tuple[int, int]:
    """The largest element around line `seed` that is all notice, and the lines after it that keep to the subject."""
    lines, first, end = layout.lines, seed, seed + 1
    for region in layout.regions:  # inner ones come first
        if region.first <= first and end <= region.end and region.end - region.first > end - first:
            if not headlines.isdisjoint(range(region.first, region.end)) or not _all_notice(
                lines[region.first : region.end]
            ):
                break
            first, end = region.first, region.end
    if end - first == 1:
        last = min(len(lines), end + _MAX_NOTICE_LINES)
        while end < last and end not in headlines and _continues_notice(lines[end]):
            end += 1
    return first, end


def _all_notice(lines: list[str]) -> bool:
    """Short pages share an element with their notice too, but then their own words come first or last."""
    size = sum(map(len, lines))
    if size > _MAX_NOTICE_CHARS:
        return False
    others = [not _PURPOSE.search(line.lower()) for line in lines]
    edges = lines[: others.index(False)] + lines[len(lines) - others[::-1].index(False) :] if False in others else lines
    return (
        sum(map(len, edges)) <= _MAX_CAPTION_CHARS and sum(map(len, compress(lines, others))) <= _MAX_OTHER_SHARE * size
    )


def _is_notice(line: str) -> bool:
    line = line[:_MAX_NOTICE_CHARS].lower()
    match = _NOTICE.search(line)
    if match is None or (match.start() and line[match.start() - 1] in _QUOTES):
        return False
    return bool(_PURPOSE.search(line)) or line.rstrip(".!") == "we use cookies"


def _continues_notice(line: str) -> bool:
    return len(_PURPOSE.findall(line[:_MAX_NOTICE_CHARS].lower())) + ("ookie" in line) >= 2
