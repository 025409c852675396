"""Seeds in plain lists, Markdown lists and tables."""

import re
from collections.abc import Iterator
from itertools import islice

from crawler.seeds.addresses import seed_url
from crawler.seeds.headings import Headings
from crawler.seeds.model import Mention
from taxonomy.examples_file import URL_HEADINGS
from taxonomy.sections import Section, split_section
from taxonomy.tables import LEVEL, Row, Table, read_table
from taxonomy.text import one_line

_HEADINGS = {
    **URL_HEADINGS,
    **dict.fromkeys(["seed", "seeds", "seed url", "site url", "website url", "homepage", "href", "links"], "url"),
    **dict.fromkeys(["domain", "domains", "host", "site", "sites", "websites", "page"], "host"),
    **dict.fromkeys(["section", "sections", "category", "categories", "folder", "topic", "label"], "section"),
    **dict.fromkeys(["subsection", "sub section", "subcategory", "sub category", "subfolder"], "subsection"),
    **dict.fromkeys(["title", "name", "site name"], "title"),
    **dict.fromkeys(["description", "summary", "notes", "note", "excerpt"], "description"),
}
_SAMPLED_LINES = 50
# A comma or a semicolon may be part of a URL. It ends a cell if words or another address follow it.
_ROW = re.compile(r"""\S *\t+ *[^\s#]|^[^,;]+[,;] ?"?(?:[^\W\d_][^=.?]*$|https?://)|^\d+[,;]|"[,;]""")
_BULLET = re.compile(r"^(?:[-*+•]|\d+[.)])\s+")
_REMARK = re.compile(r"\s+(?:#|[-–—|]\s)")
_MARKDOWN_LINK = re.compile(
    r"(?<!!)\[([^\[\]]{1,500})\]\(\s*<?(https?://(?:[^\s()<>]|\([^\s()]{0,200}\)){1,8000}+)[^()\n]{0,200}\)"
)
_MARKDOWN_IMAGE = re.compile(r"!\[[^\[\]]*\]\([^()]*\)")


def text_mentions(text: str, suffix: str) -> Iterator[Mention]:
    if suffix in (".md", ".markdown") or _MARKDOWN_LINK.search(text, 0, 20_000):
        return _markdown(text)
    table = read_table(text, _HEADINGS, lambda meanings: bool(meanings & {"url", "host"}))
    sample = [line for line in text[:20_000].split("\n") if line.strip()[:1] not in ("", "#")][:_SAMPLED_LINES]
    has_rows = sum(bool(_ROW.search(line[:1000])) for line in sample) > max(1, len(sample) / 2)
    if suffix in (".csv", ".tsv") or has_rows or (len(table.header) > 1 and _is_whole(table, text)):
        return (
            _table(table) if table.header and _is_whole(table, text) else _table(read_table(text, {}, lambda _: False))
        )
    return plain_mentions(text)


def _is_whole(table: Table, text: str) -> bool:
    """A row such as `a.test,Links` is no header, and nor is one that has seeds above it."""
    above = islice(re.finditer(r"(?m)^.*", text), table.header_line - 1)
    return not any(map(seed_url, table.header)) and not any(re.match(r'\s*"?https?://', line[0]) for line in above)


def plain_mentions(text: str) -> Iterator[Mention]:
    for number, line in enumerate(text.split("\n"), 1):
        line = line.strip()
        if line.startswith("http") and line.isprintable() and " " not in line and line[-1] not in ",;":
            yield Mention(number, line)
        elif line and not line.startswith(("#", "// ")):
            yield from _typed_line(number, line)


def _typed_line(number: int, line: str) -> Iterator[Mention]:
    """Allows for a bullet, quotation marks, several addresses, and a title or a comment after one."""
    listed, _, title = _BULLET.sub("", one_line(line.replace("\t", " | ", 1))).partition(" - ")
    addresses = [word.rstrip(",;").strip("\"'<>“”\u200b") for word in _REMARK.split(listed, 1)[0].split()]
    if len(addresses) == 1 or (addresses and all(map(seed_url, addresses))):
        yield from (Mention(number, address, title=title) for address in addresses)
    elif addresses and seed_url(addresses[0]):
        yield Mention(number, line, fault="words follow the address; write a space as %20, or a comment after #")
    else:
        yield Mention(number, line, fault="not a web address")


def _markdown(text: str) -> Iterator[Mention]:
    """The first link of each item, under its headings. Prose is passed over."""
    headings, fenced = Headings(), False
    for number, line in enumerate(text.split("\n"), 1):
        line = _MARKDOWN_IMAGE.sub("", line).strip()
        fenced ^= line.startswith("```")
        if heading := not fenced and re.match(r"(#{1,6})\s+(.*)", line):
            headings.open(len(heading[1]), _MARKDOWN_LINK.sub(r"\1", heading[2]).strip("#*_ "))
        elif fenced or headings.is_aside:
            continue
        elif (link := _MARKDOWN_LINK.search(line)) and (_BULLET.match(line) or line[0] in "|["):
            description = _MARKDOWN_LINK.sub(r"\1", line[link.end() :]).strip(" -–—:|*")
            yield Mention(number, link[2], headings.section, link[1].strip("*_`"), description)
        elif re.match(r"<?https?://", _BULLET.sub("", line)):
            for mention in _typed_line(number, line):
                mention.section = headings.section
                yield mention


def _table(table: Table) -> Iterator[Mention]:
    for row in table.rows:
        if row.broken:
            yield Mention(row.line, row.cells[0], fault="a quotation mark is never closed")
        elif row.cells[0].startswith("#") and not any(map(seed_url, row.cells[1:])):
            continue
        elif not table.header:
            yield from _bare_row(row)
        else:
            address = table.cell(row, "url") or table.cell(row, "host")
            title, description = table.cell(row, "title"), table.cell(row, "description")
            for section in _sections(table, row):
                fault = "" if address else "no address"
                yield Mention(row.line, address or ", ".join(row.cells), section, title, description, fault=fault)


def _sections(table: Table, row: Row) -> list[Section]:
    below = tuple(table.cells(row, LEVEL) + table.cells(row, "subsection"))
    named = [path for cell in table.cells(row, "section") for path in cell.split("|")]
    return [split_section(path) + below for path in named] or [below]


def _bare_row(row: Row) -> Iterator[Mention]:
    """Without a header, the cell after the address is its section, unless that is a number."""
    urls = [at for at, cell in enumerate(row.cells) if "://" in cell]
    urls = urls or [at for at, cell in enumerate(row.cells) if "." in cell and seed_url(cell)][:1] or [0]
    after = "".join(row.cells[urls[-1] + 1 : urls[-1] + 2])
    section = split_section(after) if any(map(str.isalpha, after)) and "=" not in after else ()
    yield from (Mention(row.line, row.cells[at], section) for at in urls)
