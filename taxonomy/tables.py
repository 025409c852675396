"""CSV and TSV as spreadsheets save them, and cells that a spreadsheet will not run as formulas."""

import csv
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from taxonomy.errors import UserError

_SEPARATORS = "\t,;|"
_HEADER_ROWS = 20  # room for a title and notes above the header
# Apostrophes count as part of a formula's start, so that a cell which really begins with one reads back the same.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_LEVEL = re.compile(r"(?:tier|level) ?\d+")
LEVEL = "level"  # the meaning of the columns `Tier 1`, `Tier 2`... or `Level 1`, `Level 2`...


def spreadsheet_safe(cell: str) -> str:
    """`cell`, behind an apostrophe if a spreadsheet would take it for a formula. `read_table` removes that again."""
    return "'" + cell if _FORMULA.match(cell) else cell


class Row(NamedTuple):
    line: int
    cells: list[str]  # trimmed, without the empty ones at the end
    broken: bool = False  # a quotation mark is never closed, so the cells are a guess


@dataclass
class Table:
    """`columns` gives the positions of the columns of each meaning. It is empty if there is no header."""

    columns: dict[str, list[int]]
    header: list[str]
    rows: Iterator[Row]
    header_line: int = 0

    def cells(self, row: Row, meaning: str) -> list[str]:
        """The cells of `row` that have this meaning and are not empty."""
        return [row.cells[at] for at in self.columns.get(meaning, ()) if at < len(row.cells) and row.cells[at]]

    def cell(self, row: Row, meaning: str) -> str:
        return next(iter(self.cells(row, meaning)), "")

    def sound_rows(self, file: str) -> Iterator[Row]:
        """The rows, for a reader that refuses the whole file if one of them cannot be trusted."""
        for row in self.rows:
            if row.broken:
                raise UserError(f"{file}:{row.line}: a quotation mark is never closed")
            if self.header and len(row.cells) > len(self.header):
                raise UserError(f"{file}:{row.line}: more cells than the header; quote any that holds the separator")
            yield row


def read_table(text: str, headings: Mapping[str, str], is_header: Callable[[set[str]], bool]) -> Table:
    """Find the separator and the header, and read the rows under it that are neither empty nor comments.

    `headings` maps the lower-case headings that the caller knows to their meanings, and `is_header` tells
    whether a row with these meanings will do for a header.
    """
    lines = text.split("\n")
    best: tuple[tuple[int, int], str, Row, dict[str, list[int]]] | None = None
    for separator in _SEPARATORS:
        for row in islice(_rows(lines, separator), _HEADER_ROWS):
            columns = _columns(row, headings)
            rank = (sum(map(len, columns.values())), -row.line)
            if is_header(set(columns)) and (best is None or rank > best[0]):
                best = rank, separator, row, columns
    if best is None:
        separator = max(_SEPARATORS, key=lambda s: sum(len(r.cells) > 1 for r in islice(_rows(lines, s), 200)))
        return Table({}, [], _rows(lines, separator))
    _, separator, header, columns = best
    rows = (row for row in _rows(lines, separator) if row.line > header.line and row.cells != header.cells)
    # A column may go without a heading, as long as the header or a title row has a cell for it.
    width = max(line.count(separator) for line in lines[: header.line]) + 1
    return Table(columns, header.cells + [""] * (width - len(header.cells)), rows, header.line)


def _columns(row: Row, headings: Mapping[str, str]) -> dict[str, list[int]]:
    columns: dict[str, list[int]] = {}
    for at, cell in enumerate(row.cells):
        heading = " ".join(re.sub(r"[_\-:*]", " ", cell).casefold().split())
        if meaning := LEVEL if _LEVEL.fullmatch(heading) else headings.get(heading):
            columns.setdefault(meaning, []).append(at)
    return columns


def _rows(lines: list[str], separator: str) -> Iterator[Row]:
    """After a row with stray quotation marks, reading starts afresh on the next line."""
    at = 0
    while at < len(lines):
        line, start, broken = lines[at], at, False
        at += 1
        if line.startswith("# ") or line.lower().startswith("sep="):
            continue
        if '"' not in line:
            cells = line.split(separator)
        else:
            rest = (lines[i] + "\n" for i in range(start, len(lines)))
            reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
            try:
                cells = next(reader)
                at = start + reader.line_num
            except csv.Error:
                broken = line.count('"') % 2 == 1 or len(line) >= csv.field_size_limit()
                cells = [line] if broken else next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        cells = [cell.strip() for cell in cells]
        if "'" in line:
            cells = [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(start + 1, cells, broken)
