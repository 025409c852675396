"""Files of labelled pages: `url,category[,group]`, a row for each label."""

import re
from pathlib import Path
from typing import NamedTuple

from taxonomy.errors import UserError
from taxonomy.tables import read_table
from taxonomy.text import MEGABYTE, decode, one_line, quoted, read_bytes

MAX_BYTES = 256 * MEGABYTE
URL_HEADINGS = dict.fromkeys(["url", "urls", "uri", "link", "address", "website", "web site", "page url"], "url")
_HEADINGS = URL_HEADINGS | dict.fromkeys(["category", "category id", "label", "class"], "category") | {"group": "group"}
_ADDRESS = re.compile(r"https?://|[^\s/]+[.:][^\s/]+(/|$)", re.IGNORECASE)


class ExampleRow(NamedTuple):
    url: str  # as written, not normalized
    category: str  # as written, for `Taxonomy.find`; empty means "none of these"
    group: str
    line: int


def read_examples(path: Path | str) -> list[ExampleRow]:
    text = decode(read_bytes(Path(path), MAX_BYTES))
    table = read_table(text, _HEADINGS, lambda meanings: {"url", "category"} <= meanings)
    if not table.header:
        table.columns = {"url": [0], "category": [1], "group": [2]}
    examples = []
    for row in table.sound_rows(str(path)):
        url, group = table.cell(row, "url"), one_line(table.cell(row, "group"))
        if not _ADDRESS.match(url):
            hint = "" if table.header else "; the header should name the columns `url` and `category`"
            raise UserError(f"{path}:{row.line}: {quoted(url)} is not a URL{hint}")
        for category in table.cells(row, "category") or [""]:
            examples.append(ExampleRow(url, one_line(category), group, row.line))
    if not examples or not (table.header or any(example.category for example in examples)):
        raise UserError(f"{path} holds no examples; it needs the columns `url` and `category`")
    return examples
