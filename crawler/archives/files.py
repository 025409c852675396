"""Find the files that paths name, and tell their formats."""

import gzip
import io
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NoReturn, cast

from catalog.page import Page
from crawler.archives.entries import MAX_ENTRY_BYTES, TOO_LARGE, Entry, Reject
from crawler.archives.json_lines import read_json_lines
from crawler.archives.saved import SavedSite
from crawler.archives.warc import read_warc
from taxonomy.errors import UserError

_JSON_SUFFIXES = {".jsonl", ".ndjson"}
_SUFFIXES = {".html", ".htm", ".xhtml", ".shtml", ".pdf", ".txt", ".md", ".warc", *_JSON_SUFFIXES}
_JSON_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"')


def read_pages(paths: Iterable[str | Path], reject: Reject) -> Iterator[tuple[Page, float | None]]:
    return ((entry.page(), entry.at) for entry in read_entries(paths, reject))


def read_entries(paths: Iterable[str | Path], reject: Reject) -> Iterator[Entry]:
    """Each page in these files and folders.

    A path that cannot be read raises UserError at once. Faults inside a file go to `reject`, and the rest is read.
    """
    taken: set[str] = set()
    sites = [(_files(path), SavedSite(path if path.is_dir() else path.parent, taken)) for path in map(Path, paths)]
    return (entry for files, site in sites for file in files for entry in _read_file(file, site, reject))


def _files(path: Path) -> list[Path]:
    try:
        files = list(_walk(path)) if path.is_dir() else [path]
        for file in files:
            if not file.is_fifo():  # opening and closing a pipe would end its writer
                file.open("rb").close()
    except OSError as error:
        _refuse(error)
    if not files:
        raise UserError(f"{path} holds no HTML, PDF, text, WARC or JSON Lines files")
    return files


def _walk(folder: Path) -> Iterator[Path]:
    for parent, subfolders, names in os.walk(folder, onerror=_refuse):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        listed = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (file for file in listed if _unzipped(file).suffix.lower() in _SUFFIXES and file.is_file())


def _refuse(error: OSError) -> NoReturn:
    raise UserError(f"cannot read {error.filename}: {error.strerror}") from None


def _unzipped(file: Path) -> Path:
    return file.with_suffix("") if file.suffix.lower() == ".gz" else file


def _read_file(file: Path, site: SavedSite, reject: Reject) -> Iterator[Entry]:
    try:
        with file.open("rb") as raw:
            zipped = raw.peek(2)[:2] == b"\x1f\x8b"
            stream = cast(io.BufferedReader, gzip.GzipFile(fileobj=raw)) if zipped else raw
            start, suffix = stream.peek(64), _unzipped(file).suffix.lower()
            if start.startswith(b"WARC/") or suffix == ".warc":
                yield from read_warc(stream, str(file), reject)
            elif suffix in _JSON_SUFFIXES or suffix == ".json" or _JSON_START.match(start):
                yield from read_json_lines(stream, str(file), reject)
            elif len(body := stream.read(MAX_ENTRY_BYTES + 1)) > MAX_ENTRY_BYTES:
                reject(str(file), TOO_LARGE)
            else:
                yield from (Entry(page.url, page, len(body)) for page in site.pages(_unzipped(file), body))
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        reject(str(file), f"the rest cannot be read: {error}")
