"""How SQLite's full-text search is shown texts and queries, and where it finds the one in the other."""

import re
import sqlite3
import unicodedata
from collections.abc import Sequence
from contextlib import closing

import regex

from categorizer.text import LETTER, UNSPACED
from taxonomy.errors import UserError

TOKENIZER = "tokenize=\"porter unicode61 remove_diacritics 2 categories 'L* N* M*'\""
MOST_QUERY_CHARS, MOST_QUERY_WORDS = 500, 32
SNIPPET_WORDS = 32  # SQLite allows 64

Snippet = list[tuple[str, bool]]  # pieces of plain text, each with whether it matches the query

_GAP, _OPEN, _CLOSE = "\x1f", "\x02", "\x03"
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\ud800-\udfff]")
_FAR_SCRIPTS = re.compile("[\u0e00-\u1fff\u2e80-\U0010ffff]+")  # a quick way to the runs that may need parting
_APART = regex.compile(rf"(?V1)[[{UNSPACED}\p{{Hangul}}]&&[{LETTER}]]")
_WORD = regex.compile(f"[{LETTER}]+")
_PHRASE = re.compile(r'"([^"]*)"|(\S+)')
_MARKED = re.compile(f"{_OPEN}(.*?){_CLOSE}", re.DOTALL)


def searchable(text: str) -> str:
    """Each character of a script without spaces becomes a word, so that any run of them is found as a phrase."""
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKC", text).replace("\xad", "")
    return _FAR_SCRIPTS.sub(lambda run: _APART.sub(_GAP + r"\g<0>" + _GAP, run[0]), text)


def expression(query: str) -> str:
    """A query in the language of FTS5, in which all that was typed is quoted. Empty if it has no words."""
    if len(query) > MOST_QUERY_CHARS:
        raise UserError(f"a query may have {MOST_QUERY_CHARS} characters at most")
    typed = _PHRASE.findall(searchable(_CONTROLS.sub(" ", query)).replace(_GAP, "\0"))
    phrases = dict.fromkeys(" ".join(_WORD.findall(quoted or bare)) for quoted, bare in typed)
    if sum(len(phrase.split()) for phrase in phrases) > MOST_QUERY_WORDS:
        raise UserError(f"a query may have {MOST_QUERY_WORDS} words at most")
    return " ".join(f'"{phrase}"' for phrase in phrases if phrase)


def snippets(match: str, pages: Sequence[tuple[str, str]]) -> list[tuple[Snippet, Snippet]]:
    """For each (title, text), the whole title and the best passage of the text, with the matches set apart."""
    plain = [([(title, False)], [(_opening(text), False)]) for title, text in pages]
    if not match:
        return plain
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE VIRTUAL TABLE shown USING fts5(title, text, {TOKENIZER})")
        rows = ((n, *(searchable(_CONTROLS.sub(" ", part)) for part in page)) for n, page in enumerate(pages))
        database.executemany("INSERT INTO shown (rowid, title, text) VALUES (?, ?, ?)", rows)
        for n, title, text in database.execute(
            "SELECT rowid, highlight(shown, 0, :open, :close), snippet(shown, 1, :open, :close, '…', :words)"
            " FROM shown(:match)",
            {"open": _OPEN, "close": _CLOSE, "words": SNIPPET_WORDS, "match": match.replace('" "', '" OR "')},
        ):
            plain[n] = (_pieces(title), _pieces(text))
    return plain


def _opening(text: str) -> str:
    chars = 7 * SNIPPET_WORDS
    return text[:chars].replace("\n", " ") + "…" * (len(text) > chars)


def _pieces(marked: str) -> Snippet:
    parts = _MARKED.split(marked.replace(_GAP, "").replace("\n", " "))
    return [(part, n % 2 == 1) for n, part in enumerate(parts) if part]
