"""Records as JSON Lines, as a table for spreadsheets, or as Parquet. Each writer holds one batch at a time."""

import csv
import io
from collections.abc import Callable, Iterable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import BinaryIO

import msgspec

from catalog.record import Record
from catalog.urls import site_of
from taxonomy.errors import UserError
from taxonomy.tables import spreadsheet_safe

Writer = Callable[[Iterable[list[Record]], BinaryIO], None]

# Excel holds 32,767 UTF-16 units in a cell, and spills the rest into new rows, where it could start a formula.
_CELL_UNITS = 32_000
_LIST_SEPARATOR = " | "
_COLUMNS: dict[str, Callable[[Record], str | float | list[str]]] = {
    "url": lambda record: record.url,
    "title": lambda record: record.title,
    "labels": lambda record: [label.name for label in record.labels],
    "label_ids": lambda record: [label.id for label in record.labels],
    "score": lambda record: record.labels[0].score if record.labels else "",
    "source": lambda record: record.labels[0].source if record.labels else "",
    "paths": lambda record: record.paths,
    "candidates": lambda record: [label.id for label in record.candidates],
    "negative_of": lambda record: record.negative_of,
    "site": lambda record: site_of(record.url),
    "language": lambda record: record.language,
    "fetched_at": lambda record: record.fetched_at,
    "inbound_count": lambda record: record.inbound.count,
    "anchors": lambda record: record.inbound.anchors,
    "aliases": lambda record: record.aliases,
    "version": lambda record: record.version,
    "id": lambda record: record.id,
    "text": lambda record: record.text,
}
_NOT_WRITTEN = frozenset({"xls", "xlsx", "ods", "xml", "zip", "bz2", "xz", "zst"})  # a name that would mislead


def _write_lines(batches: Iterable[list[Record]], file: BinaryIO) -> None:
    encoder = msgspec.json.Encoder()
    for batch in batches:
        file.write(encoder.encode_lines(batch))


def _write_table(separator: str, batches: Iterable[list[Record]], file: BinaryIO) -> None:
    def write(rows: Iterable[Iterable[str | float]], encoding: str) -> None:
        text = io.StringIO()
        csv.writer(text, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
        file.write(text.getvalue().encode(encoding))

    write([_COLUMNS], "utf-8-sig")  # without the mark Excel assumes a legacy encoding
    for batch in batches:
        write(([_cell(column(record)) for column in _COLUMNS.values()] for record in batch), "utf-8")


def _cell(value: str | float | list[str]) -> str | float:
    if isinstance(value, list):
        value = _LIST_SEPARATOR.join(value)
    if not isinstance(value, str):
        return value
    if 2 * len(value) > _CELL_UNITS:
        value = value[:_CELL_UNITS].encode("utf-16-le")[: 2 * _CELL_UNITS].decode("utf-16-le", "ignore")
    return spreadsheet_safe(value)


def _write_parquet(batches: Iterable[list[Record]], file: BinaryIO) -> None:
    from taxocrawl.exports.parquet import write_parquet

    write_parquet(batches, file)


WRITERS: dict[str, Writer] = {
    "jsonl": _write_lines,
    "csv": partial(_write_table, ","),
    "tsv": partial(_write_table, "\t"),
    "parquet": _write_parquet,
}


def is_gzip(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() == ".gz"


def writer_for(path: Path | None, format: str | None = None) -> Writer:
    """The format that is named, else the one that the file's name ends in, else JSON Lines."""
    ending = path.name.lower().removesuffix(".gz").rpartition(".")[2] if path else ""
    if format is None and ending not in _NOT_WRITTEN:
        format = ending if ending in WRITERS else "jsonl"
    if format not in WRITERS:
        raise UserError(f"cannot write {format or ending!r}; the formats are {', '.join(WRITERS)}, and .gz compresses")
    if format == "parquet" and not find_spec("pyarrow"):
        raise UserError("Parquet needs pyarrow; install it, or taxocrawl with its extra: taxocrawl[parquet]")
    return WRITERS[format]
