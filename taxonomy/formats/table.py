"""A category on each row of a CSV or TSV file. The IAB Content Taxonomy is such a table."""

import csv
import io
import re
from collections.abc import Iterable
from difflib import get_close_matches

import msgspec

from taxonomy.formats.draft import Draft
from taxonomy.graph import ROOT, Taxonomy
from taxonomy.ids import slug
from taxonomy.sections import Section, split_section
from taxonomy.tables import LEVEL, Row, Table, read_table, spreadsheet_safe
from taxonomy.text import name_key, one_line, quoted

_COLUMNS = ("id", "name", "parents", "description", "keywords", "uri", "threshold", "terms", "retired", "merged into")
_HEADINGS = {
    **{column: column for column in (*_COLUMNS, "path")},
    **dict.fromkeys(["unique id", "category id"], "id"),
    **dict.fromkeys(["category", "category name", "label", "title"], "name"),
    **dict.fromkeys(["parent", "parent id", "parent ids", "parent category", "broader"], "parents"),
    **dict.fromkeys(["keyword", "synonyms"], "keywords"),
    "subcategory": "subcategory",
}


def read(text: str, draft: Draft) -> None:
    table = read_table(text, _HEADINGS, lambda meanings: bool(meanings & {"id", "name", "path", LEVEL}))
    _check_header(table, draft)
    rows = list(table.sound_rows(draft.file))
    if "id" in table.columns or "parents" in table.columns:
        _Rows(table, rows, draft).read()
        return
    if sum(len(split_section(table.cell(row, "name"))) > 1 for row in rows) > len(rows) / 2:
        table.columns.setdefault("path", table.columns["name"])  # paths, under a heading such as `category`
    for row in rows:
        keywords = _items(table.cell(row, "keywords"))
        draft.add_section(row.line, _section(table, row, draft), table.cell(row, "description"), keywords)


def write(taxonomy: Taxonomy, format: str) -> str:
    rows = [list(_COLUMNS)]
    for c in taxonomy:
        threshold = "" if c.threshold is None else str(c.threshold)
        terms = _cell(f"{term}={weight}" for term, weight in c.terms.items())
        rows.append([c.id, c.name, _cell(c.parents), c.description, _cell(c.keywords), c.uri, threshold, terms, "", ""])
    rows += [[id_, *[""] * 7, "yes", forward or ""] for id_, forward in taxonomy.retired.items()]
    out = io.StringIO()
    # With every cell quoted, a spreadsheet that splits at another separator finds no formula inside a cell.
    writer = csv.writer(out, delimiter="\t" if format == "tsv" else ",", lineterminator="\n", quoting=csv.QUOTE_ALL)
    writer.writerows(map(spreadsheet_safe, row) for row in rows)
    return out.getvalue()


def _check_header(table: Table, draft: Draft) -> None:
    if not table.header:
        raise draft.error(
            1, "no header; name the columns `id`, `name` and `parents`, or `path`, or `Tier 1`, `Tier 2`..."
        )
    known = {at for positions in table.columns.values() for at in positions}
    for at, heading in enumerate(table.header):
        near = get_close_matches(heading[:50].lower(), _COLUMNS, 1, 0.8) if at not in known else []
        if near and near[0] not in table.columns and heading.lower() != "url":
            raise draft.error(table.header_line, f"unknown column {quoted(heading)}; did you mean {near[0]!r}?")


def _section(table: Table, row: Row, draft: Draft) -> Section:
    levels = table.cells(row, LEVEL)
    if not all(row.cells[at] for at in table.columns.get(LEVEL, [])[: len(levels)]):
        raise draft.error(row.line, "a level is empty above one that is not; fill in the whole path on each row")
    named = (*table.cells(row, "name")[:1], *table.cells(row, "subcategory"))
    return tuple(map(one_line, levels or split_section(table.cell(row, "path")) or named))


class _Rows:
    """Rows that have ids or parents. A parent is given by its id or its name, or else by the row's path."""

    def __init__(self, table: Table, rows: list[Row], draft: Draft) -> None:
        self.table, self.draft = table, draft
        self.rows: list[tuple[Row, str, str, Section]] = []
        self.named: dict[str, list[str]] = {}
        for row in rows:
            section = () if "parents" in table.columns and table.cell(row, "name") else _section(table, row, draft)
            name = table.cell(row, "name") or "".join(section[-1:])
            id_ = one_line(table.cell(row, "id")) or (slug(name) if name else "")
            self.rows.append((row, id_, name, section))
            self.named.setdefault(name_key(name), []).append(id_)
        self.ids = {id_ for _, id_, _, _ in self.rows}
        self.at_path = {section: id_ for _, id_, _, section in self.rows}

    def read(self) -> None:
        cell = self.table.cell
        for row, id_, name, section in self.rows:
            if cell(row, "merged into") or cell(row, "retired").lower() not in ("", "no", "n", "false", "0"):
                self.draft.retire(row.line, id_, cell(row, "merged into"))
                continue
            if id_ and not name and "name" in self.table.columns:  # a total, perhaps, or a note under the table
                raise self.draft.error(row.line, f"{quoted(id_)} has no name")
            terms = (item.rpartition("=") for item in _items(cell(row, "terms"), comma=", "))
            self.draft.add(
                row.line,
                id_,
                name,
                parents=self._parents(row, section),
                keywords=[keyword for text in self.table.cells(row, "keywords") for keyword in _items(text)],
                terms={term: weight for term, _, weight in terms},
                **{column: cell(row, column) for column in ("description", "uri", "threshold")},
            )

    def _parents(self, row: Row, section: Section) -> list[str]:
        if "parents" not in self.table.columns:
            return [self.at_path.get(section[:-1], " > ".join(section[:-1]))] if len(section) > 1 else []
        parents = []
        for text in self.table.cells(row, "parents"):
            whole = text in self.ids or (name_key(text) in self.named and not self.ids.issuperset(_items(text)))
            for parent in [text] if whole else _items(text):
                named = self.named.get(name_key(parent), []) if parent not in self.ids and parent != ROOT else []
                if len(named) > 1:
                    raise self.draft.error(row.line, f"several categories are named {quoted(parent)}; give an id")
                parents += named or [parent]
        return parents


def _cell(items: Iterable[str]) -> str:
    items = list(items)
    plain = " | ".join(items)
    return plain if _items(plain) == items == _items(plain, comma=", ") else msgspec.json.encode(items).decode()


def _items(cell: str, comma: str = ",") -> list[str]:
    """The items in a cell: between bars, else semicolons, else commas. Awkward ones are written as a JSON list."""
    if re.fullmatch(r'\[".*"\]', cell):
        try:
            return msgspec.json.decode(cell, type=list[str])
        except msgspec.DecodeError:
            pass
    separator = next((mark for mark in "|;\n" if mark in cell), comma)
    return [item.strip() for item in cell.split(separator) if item.strip()]
