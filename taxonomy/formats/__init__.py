"""Taxonomy files. A format's module is imported when it is used, as rdflib is slow to load."""

import re
from importlib import import_module
from pathlib import Path

from taxonomy.errors import UserError
from taxonomy.formats.draft import Draft
from taxonomy.graph import Taxonomy
from taxonomy.text import MEGABYTE, decode, read_bytes

MAX_BYTES = 64 * MEGABYTE
# Format -> its module, which has `read(text, draft)` and, for the export formats, `write(taxonomy, format)`.
_MODULES = {
    "yaml": "yaml_file",
    "turtle": "skos",
    "rdfxml": "skos",
    "csv": "table",
    "tsv": "table",
    "paths": "path_list",
    "odp": "open_directory",
}
FORMATS = tuple(_MODULES)
EXPORT_FORMATS = ("yaml", "turtle", "rdfxml", "csv", "tsv")
_SUFFIXES = {
    **dict.fromkeys([".yaml", ".yml", ".json"], "yaml"),
    **dict.fromkeys([".ttl", ".nt"], "turtle"),
    **dict.fromkeys([".rdf", ".xml", ".owl"], "rdfxml"),
    ".csv": "csv",
    ".tsv": "tsv",
    ".u8": "odp",
}
_SIGNATURES = {
    "odp": r"\A\s*<.*<Topic\s+r:id",
    "turtle": r"^\s*(@prefix|@base|PREFIX)\s+\S*\s*<|\A\s*<https?:",
    "rdfxml": r"\A\s*<",
    "yaml": r"""^[{\s]*["']?categories["']?\s*:|^-\s+(id|name):""",
    "csv": r"""(?i)^(?=[^\n]*[\t,;])[^\n]*\b(id|parents?|path|(tier|level) ?1)"?[ ]*([\t,;]|$)""",
}


def format_of(path: Path | str) -> str:
    """The format that a file's name stands for, or YAML. The file need not exist."""
    return _SUFFIXES.get(Path(path).suffix.lower(), "yaml")


def read_taxonomy(path: Path | str, format: str | None = None) -> Taxonomy:
    """Read a whole file or refuse it. Without `format`, the name tells it or, failing that, the content."""
    data = read_bytes(Path(path), MAX_BYTES)
    if data.startswith((b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0")):
        raise UserError(f"{path} is a workbook or an archive; save it as CSV, or unpack it")
    text = decode(data)
    format = format or _SUFFIXES.get(Path(path).suffix.lower())
    if format in (None, "rdfxml"):  # Open Directory dumps and Turtle are also found under the name .rdf
        signed = (name for name, mark in _SIGNATURES.items() if re.search(mark, text[:4096], re.M | re.S))
        format = next(signed, format or "paths")
    return parse_taxonomy(text, str(format), str(path))


def parse_taxonomy(text: str, format: str, file: str) -> Taxonomy:
    """The taxonomy in `text`. `file` names it in messages."""
    if format not in FORMATS:
        raise UserError(f"unknown taxonomy format {format!r}; use one of {', '.join(FORMATS)}")
    draft = Draft(file, format)
    import_module(f"{__name__}.{_MODULES[format]}").read(text, draft)
    return draft.build()


def write_taxonomy(taxonomy: Taxonomy, format: str = "yaml") -> str:
    if format not in EXPORT_FORMATS:
        raise UserError(f"a taxonomy cannot be written as {format!r}; use one of {', '.join(EXPORT_FORMATS)}")
    return import_module(f"{__name__}.{_MODULES[format]}").write(taxonomy, format)
