"""Read pages from files instead of the web: WARC, JSON Lines, and saved HTML, PDF or text."""

import gzip
import io
import mimetypes
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import IO, TYPE_CHECKING

import msgspec
import xxhash

from catalog.page import Page
from catalog.urls import normalize
from crawler.extraction import extract, page_from_html, page_from_text
from taxonomy.errors import UserError

if TYPE_CHECKING:
    from warcio.recordloader import ArcWarcRecord

MAX_RECORD_BYTES = 32 * 2**20  # of one response, line or saved page, once decompressed
_TOO_LARGE = f"larger than {MAX_RECORD_BYTES // 2**20} MB"
_SUFFIXES = {".html", ".htm", ".xhtml", ".shtml", ".pdf", ".txt", ".md", ".warc", ".jsonl", ".ndjson"}
_JSON_SUFFIXES = {".jsonl", ".ndjson", ".json"}
_JSON_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"')
_REDIRECTS = {"301", "302", "303", "307", "308"}

Reject = Callable[[str, str], None]  # takes a place and a reason
DatedPage = tuple[Page, float | None]


class _Line(msgspec.Struct):
    url: str
    text: str | None = None
    html: str | None = None
    title: str | None = None
    fetched_at: float | str | None = None


def read_pages(paths: Iterable[str | Path], reject: Reject) -> Iterator[DatedPage]:
    """Each page in these files and folders, with the time it was fetched if that is known.

    A path that cannot be read raises UserError at once. Faults inside a file go to `reject`, and the rest is read.
    """
    files = [found for path in paths for found in _files(Path(path))]
    return (dated for file, folder in files for dated in _read_file(file, folder, reject))


def _files(path: Path) -> list[tuple[Path, Path]]:
    """The files at `path`, each with the folder that stands for its site."""

    def fail(error: OSError) -> None:
        raise UserError(f"cannot read {error.filename}: {error.strerror}") from error

    files, folder = [path], path.parent
    if path.is_dir():
        files, folder = [], path
        for parent, subfolders, names in os.walk(path, onerror=fail):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            listed = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
            files += [file for file in listed if _plain_name(file).suffix.lower() in _SUFFIXES and file.is_file()]
        if not files:
            raise UserError(f"{path} holds no HTML, PDF, text, WARC or JSON Lines files")
    for file in files:
        try:
            if not file.is_fifo():  # opening and closing a pipe would end its writer
                file.open("rb").close()
        except OSError as error:
            fail(error)
    return [(file, folder) for file in files]


def _plain_name(file: Path) -> Path:
    return file.with_suffix("") if file.suffix.lower() == ".gz" else file


def _read_file(file: Path, folder: Path, reject: Reject) -> Iterator[DatedPage]:
    try:
        with file.open("rb") as raw:
            stream = io.BufferedReader(gzip.GzipFile(fileobj=raw)) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
            start, suffix = stream.peek(64), _plain_name(file).suffix.lower()
            if start.startswith(b"WARC/") or suffix == ".warc":
                yield from _read_warc(stream, file, reject)
            elif suffix in _JSON_SUFFIXES or _JSON_START.match(start):
                yield from _read_json_lines(stream, file, reject)
            elif len(body := stream.read(MAX_RECORD_BYTES + 1)) > MAX_RECORD_BYTES:
                reject(str(file), _TOO_LARGE)
            else:
                yield _saved_page(body, _plain_name(file), folder), None
    except (OSError, EOFError, zlib.error) as error:
        reject(str(file), f"the rest cannot be read: {error}")


def _saved_page(body: bytes, file: Path, folder: Path) -> Page:
    """A file's URL is its path within `folder`, on a made-up host that stands for that folder."""
    host = f"{xxhash.xxh3_64_hexdigest(os.fsencode(folder.resolve()))}.invalid"
    url = normalize(f"http://{host}{Path('/', file.relative_to(folder)).as_uri().removeprefix('file://')}")
    assert url
    return extract(url, body, mimetypes.guess_type(file.name)[0] or "")


def _read_json_lines(stream: IO[bytes], file: Path, reject: Reject) -> Iterator[DatedPage]:
    decode = msgspec.json.Decoder(_Line).decode
    for number in count(1):
        line = stream.readline(MAX_RECORD_BYTES + 1)
        if not line:
            return
        if len(line) > MAX_RECORD_BYTES:
            while line and not line.endswith(b"\n"):
                line = stream.readline(MAX_RECORD_BYTES)
            reject(f"{file}:{number}", _TOO_LARGE)
        elif line := line.removeprefix(b"\xef\xbb\xbf").strip():
            try:
                fields = decode(line)
                page = _page_from_line(fields)
            except (ValueError, RecursionError) as error:
                reject(f"{file}:{number}", str(error))
            else:
                yield page, _timestamp(fields.fetched_at)


def _page_from_line(line: _Line) -> Page:
    url = normalize(line.url)
    if url is None:
        raise ValueError(f"{line.url[:100]!r} is not an http or https URL")
    if line.html:
        page = page_from_html(url, line.html)
        page.title = page.title or page_from_text(url, "", line.title or "").title
        return page
    if line.text is None and line.html is None:
        raise ValueError("it has neither `text` nor `html`")
    return page_from_text(url, line.text or "", line.title or "")


def _read_warc(stream: IO[bytes], file: Path, reject: Reject) -> Iterator[DatedPage]:
    from warcio.archiveiterator import WARCIterator
    from warcio.exceptions import ArchiveLoadFailed

    number = 0
    try:
        for number, record in enumerate(WARCIterator(stream), 1):
            try:
                page = _page_from_record(record)
            except ValueError as error:
                reject(f"{file}, record {number}", str(error))
                continue
            if page:
                yield page, _timestamp(record.rec_headers.get_header("WARC-Date"))
    except ArchiveLoadFailed:
        reject(f"{file}, record {number + 1}", "not a WARC record; the rest of the file is skipped")


def _page_from_record(record: "ArcWarcRecord") -> Page | None:
    url = normalize(record.rec_headers.get_header("WARC-Target-URI") or "")
    http = record.http_headers
    if url is None or record.rec_type != "response" or not http:
        return None
    status = http.get_statuscode()
    if status in _REDIRECTS and (target := normalize(http.get_header("Location") or url, url)) and target != url:
        return Page(url, redirect=target)
    if status != "200":
        return Page(url, unfit=f"http-{status}")
    body = record.content_stream().read(MAX_RECORD_BYTES + 1)
    if len(body) > MAX_RECORD_BYTES:
        raise ValueError(_TOO_LARGE)
    robots = "\n".join(value for name, value in http.headers if name.lower() == "x-robots-tag")
    return extract(url, body, http.get_header("Content-Type") or "", robots)


def _timestamp(when: float | str | None) -> float | None:
    if not isinstance(when, str):
        return when
    try:
        moment = datetime.fromisoformat(when)
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
