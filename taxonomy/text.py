"""Text from people's files: reading it, and making it fit for one line of a terminal."""

import logging
import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

from taxonomy.errors import UserError

MEGABYTE = 1 << 20
# Control characters, those that reorder a line, and those that UTF-8 or XML cannot carry.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]")

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns of undecodable bytes without saying where


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > limit:
        raise UserError(f"{path} is larger than the limit of {limit // MEGABYTE} MB")
    return data


def decode(data: bytes) -> str:
    """The text of a file as editors and spreadsheets save it, with every line ending in a line feed."""
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def one_line(text: str) -> str:
    if not text.isprintable():
        text = _UNPRINTABLE.sub(" ", text)
    return unicodedata.normalize("NFC", " ".join(text.split()))


def distinct_lines(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(one_line, texts))))


def name_key(name: str) -> str:
    """What is left of a name when case and spacing do not count."""
    return one_line(name).casefold()


def quoted(text: str, width: int = 80) -> str:
    return repr(text if len(text) <= width else text[: width - 3] + "...")


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """The end of an error message that offers the nearest of the `known` words, if any is near."""
    by_key = {candidate.casefold(): candidate for candidate in known}
    near = get_close_matches(word[:100].casefold(), by_key, cutoff=0.7)
    return f"; did you mean {' or '.join(quoted(by_key[key]) for key in near)}?" if near else ""
