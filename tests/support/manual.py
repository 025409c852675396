"""Reading the manual: its code blocks, and the comments before them that say how each is tested."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SHELLS = ("", "sh", "bash", "shell", "console")

_BLOCK = re.compile(r"^(?: *<!-- *([^\n]*?) *-->\n+)?( *)```(\w*)\n(.*?)^\2```", re.MULTILINE | re.DOTALL)
_COMMAND = re.compile(r"(?:^|[|;&(]|\$ )\s*(?:\w+=\S*\s+)*(?:\S*/bin/)?taxocrawl( [^\n]*)", re.MULTILINE)


class Block(NamedTuple):
    line: int
    mark: str
    language: str
    code: str


def blocks(text):
    for match in _BLOCK.finditer(text):
        code = re.sub(f"(?m)^{match[2]}", "", match[4])
        yield Block(text.count("\n", 0, match.start(4)) + 1, match[1] or "", match[3], code)


def prose(text):
    return _BLOCK.sub("", text)


def command_lines(shell):
    """The arguments of each `taxocrawl` in some shell code, up to any pipe, redirection or comment."""
    for match in _COMMAND.finditer(shell.replace("\\\n", " ")):
        lexer = shlex.shlex(re.sub(r'"?\$\([^()]*\)"?', "VALUE", match[1]), posix=True, punctuation_chars=True)
        lexer.whitespace_split, words = True, []
        for word in lexer:
            if not word.strip(lexer.punctuation_chars):
                words = words[: -1 if words[-1:] == ["2"] and word[:1] == ">" else None]
                break
            words.append(word)
        yield words
