"""A category on each line: as a path, `Sports/Hockey/Ice` or `Sports > Hockey > Ice`, or as an indented outline."""

import re
from collections.abc import Iterator

from taxonomy.formats.draft import Draft
from taxonomy.graph import MAX_DEPTH
from taxonomy.sections import Section, split_section
from taxonomy.text import one_line

_BULLET = re.compile(r"^[-*•]\s+")


def read(text: str, draft: Draft) -> None:
    lines = [(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip()[:1] not in ("", "#")]
    paths = sum(len(split_section(line)) > 1 for _, line in lines)
    if len({_indent(line) for _, line in lines}) > 1 and paths < len(lines) / 2:
        sections = _outline(lines)
    elif any(">" in line for _, line in lines):  # then a slash is part of a name, on every line
        sections = ((number, split_section(line + ">")) for number, line in lines)
    else:
        sections = ((number, split_section(line)) for number, line in lines)
    for number, section in sections:
        if section and re.fullmatch(r"(?i)https?:(//.*)?", section[0]):
            raise draft.error(number, "this is a web address, not a path of categories")
        draft.add_section(number, section)


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


def _outline(lines: list[tuple[int, str]]) -> Iterator[tuple[int, Section]]:
    opened: list[tuple[int, str]] = []
    for number, line in lines:
        opened = [(indent, name) for indent, name in opened[: MAX_DEPTH + 1] if indent < _indent(line)]
        opened.append((_indent(line), _BULLET.sub("", one_line(line))))
        yield number, tuple(name for _, name in opened)
