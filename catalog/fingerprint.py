"""Find pages that are copies of each other: cheap keys that bring candidates together, and strict checks."""

import re
from collections import Counter
from itertools import pairwise

from xxhash import xxh3_64_digest

from catalog.page import Page
from catalog.urls import site_of

_SHORT_WORDS = 30  # unrelated pages do share a text this short, such as "Under construction"
_MAX_VOLATILE_SHARE = 0.25  # of the words; with more, the dates are what the page is about
_MAX_ADDED_SHARE = 0.03  # of the words, in lines that only one copy has
_MIN_CANONICAL_OVERLAP = 0.8  # of the page's word pairs, found on the page that it names
_SENTENCES_PER_BAND = 4

_SENTENCE_ENDS_AND_DIGITS = bytes.maketrans(b"\n123456789", b".000000000")
_ZERO = ord("0")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}+\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d++)?)?(?: ?[ap]m\b)?(?: ?(?:z|utc|gmt|[a-z]{1,2}[sd]t)\b)?"
_TOKEN = r"(?=[a-z_-]{0,64}+\d)(?:[a-z\d]{16,}+|[\da-f]{8}-[\da-f-]{27})"
_NUMBER = r"\d[\d,.]{0,20}+"
_MOMENTARY = re.compile(rf"\b(?:{_TIME}|{_TOKEN})")
_VOLATILE = re.compile(
    r"\b(?:(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}+,? )?"
    rf"(?:{_MONTH} {_DAY}\b(?: {_TIME})?(?:,? \d{{4}})?|{_DAY}[ -](?:of )?{_MONTH}(?:,?[ -]\d{{4}})?"
    rf"|\d{{4}}[-/]\d\d?[-/]\d\d?(?:t{_TIME})?"
    r"|\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d|\d\d?/\d\d?/\d\d)"
    rf"|{_TIME}|{_TOKEN}"
    rf"|{_NUMBER} ?(?:(?:page ?)?views?|visit(?:or)?s?|hits?|times|reads?|likes?|shares?|ms|(?:users? )?online"
    r"|(?:second|minute|hour|day|week|month)s? ago)\b"
    rf"|(?:visit(?:or)?s?|views|viewed|hits|counter|generated in|served in|copyright)(?: number| no\.| count)?\W{{0,3}}"
    rf"{_NUMBER}|(?:session|sid|token|request|nonce)(?:[ _-]?(?:id|token))?[:= ]{{1,3}}(?=[a-z_-]{{0,64}}+\d)[\w-]++)"
)
_WORD = re.compile(r"\w+")
_SPELLING = re.compile(r"^https?://(?:www\.)?|/(?:(?:index|default)\.\w+)?$")


def bands(page: Page) -> list[bytes]:
    """Up to three keys of 8 bytes, at least one of which a copy of the page is likely to share. Keys are stored.

    Each covers the title. The first adds every sentence with no digit in it, so dates and counters do not move it.
    The others add the few sentences with the lowest and the highest hashes, so an added line seldom moves both.
    """
    if not page.text:
        return []
    title = _steady_title(page).encode() + b"\n"
    sentences = page.text.encode().translate(_SENTENCE_ENDS_AND_DIGITS).split(b".")
    steady = [sentence for sentence in sentences if sentence and _ZERO not in sentence]
    if not steady:
        return [xxh3_64_digest(title + _VOLATILE.sub("", page.text[:2000].lower()).encode())]
    keys = [xxh3_64_digest(title + b".".join(steady))]
    if len(steady) > _SENTENCES_PER_BAND:
        hashes = sorted(map(xxh3_64_digest, steady))
        ends = hashes[:_SENTENCES_PER_BAND], hashes[-_SENTENCES_PER_BAND:]
        keys += [xxh3_64_digest(title + b"".join(end)) for end in ends]
    return keys


def same_page(a: Page, b: Page) -> bool:
    """Whether the two differ in nothing but dates, counters, tokens, or a few lines added to one. Symmetric."""
    if not a.text or not b.text or _steady_title(a) != _steady_title(b):
        return False
    words = min(_word_count(a.text), _word_count(b.text))
    if words < _SHORT_WORDS:
        return a.text == b.text and _same_place(a, b)
    if a.text == b.text:
        return True
    lines_a, lines_b = Counter(a.text.split("\n")), Counter(b.text.split("\n"))
    (only_a, volatile_a), (only_b, volatile_b) = _masked(lines_a - lines_b), _masked(lines_b - lines_a)
    only_a, only_b = only_a - only_b, only_b - only_a
    if (only_a and only_b) or max(volatile_a, volatile_b) > _MAX_VOLATILE_SHARE * words:
        return False
    return sum(map(_word_count, (only_a + only_b).elements())) <= _MAX_ADDED_SHARE * words


def believable_canonical(page: Page, target: Page) -> bool:
    """Whether `page`, which names `target` as its canonical, says little that `target` does not."""
    if target.unfit or target.redirect:
        return False
    if not _same_address(page.url, target.url):
        titles = sorted((_word_set(page.title), _word_set(target.title)), key=len)
        headline = page.headings.partition("\n")[0]
        if not target.url.split("/", 3)[3] or not titles[0] <= titles[1] or headline not in target.text:
            return same_page(page, target)  # what they share may be a notice that the whole site carries
    pairs = _word_pairs(page.text)
    if len(pairs) < _SHORT_WORDS:
        same_path = _bare(page.url) == _bare(target.url)
        return (page.title, page.text) == (target.title, target.text) and (same_path or bool(page.text))
    return len(pairs & _word_pairs(target.text)) >= _MIN_CANONICAL_OVERLAP * len(pairs)


def _steady_title(page: Page) -> str:
    """A date stays in: in a title it tells one issue or report from the next."""
    return _MOMENTARY.sub("", page.title.lower())


def _word_count(text: str) -> int:
    """Scripts that put no spaces between words are counted by their length."""
    return max(text.count(" ") + text.count("\n") + 1, len(text.encode()) // 9)


def _masked(lines: Counter[str]) -> tuple[Counter[str], int]:
    """The lines without their volatile parts, and the number of such parts."""
    masked = [_VOLATILE.subn("#", line.lower()) for line in lines.elements()]
    return Counter(line for line, _ in masked), sum(parts for _, parts in masked)


def _same_place(a: Page, b: Page) -> bool:
    """Two spellings of one address, or two pages of a site that lead to the same places."""
    if _same_address(a.url, b.url):
        return True
    targets_a, targets_b = ({link.url for link in page.links} for page in (a, b))
    return site_of(a.url) == site_of(b.url) and bool(targets_a) and targets_a == targets_b


def _same_address(a: str, b: str) -> bool:
    """But for the scheme, `www.`, a trailing slash or an index file."""
    return _bare(a) == _bare(b) and a.partition("?")[2] == b.partition("?")[2]


def _bare(url: str) -> str:
    return _SPELLING.sub("", url.partition("?")[0])


def _word_set(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))


def _word_pairs(text: str) -> set[tuple[str, str]]:
    words = _WORD.findall(text.lower())
    return set(pairwise(words))
