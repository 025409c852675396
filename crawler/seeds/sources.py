"""Gather seeds from URLs, files, folders and standard input."""

import io
import os
import re
import sys
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

from crawler.extraction.limits import MAX_DESCRIPTION_CHARS, MAX_TITLE_CHARS
from crawler.seeds.addresses import seed_url, why_not
from crawler.seeds.files import file_mentions
from crawler.seeds.model import Mention, Reject, Seed, Seeds
from taxonomy.errors import UserError
from taxonomy.graph import MAX_DEPTH, MAX_NAME
from taxonomy.sections import Section
from taxonomy.text import did_you_mean, one_line, quoted

MAX_SEEDS = 5_000_000
MAX_REJECTS = 100_000  # for each file: past this, it is no list of seeds
_MAX_SECTIONS = 100  # for each seed
# Some of these are top-level domains too.
_FILE_NAME = re.compile(r".*\.(txt|md|csv|tsv|html?|xml|opml|rss|atom|gz|zip|list|json|rdf|u8)", re.IGNORECASE)
_NOT_SEEDS = re.compile(r"\..*|~\$.*|.*~|thumbs\.db|desktop\.ini|__MACOSX|(licen[cs]e|copying)(\.\w+)?", re.IGNORECASE)
_SITEMAP = re.compile(r"[^?]*sitemap[^/?]*\.xml(\.gz)?", re.IGNORECASE)


def read_seeds(sources: Sequence[str | Path], stdin: IO[Any] | None = None) -> Seeds:
    """Each source is a URL, a host, a file, a folder, or `-` for `stdin`.

    What cannot be used is listed in the result. Only a missing file, or having no seed at all, is an error.
    """
    gathered = _Gathered()
    for number, source in enumerate(map(str, sources), 1):
        path = Path(os.path.expanduser(source))
        if source == "-":
            gathered.add("stdin", file_mentions(_binary(stdin or sys.stdin)))
        elif os.path.isdir(path) and source:
            gathered.add_folder(path)
        elif os.path.exists(path) and source:
            gathered.add_file(path)
        elif "://" in source or _is_host(source):
            gathered.add("argument", [Mention(number, source.strip())])
        else:
            raise UserError(_not_found(source, path))
    return gathered.result()


def _binary(stream: IO[Any]) -> IO[bytes]:
    if isinstance(stream, io.StringIO):
        return io.BytesIO(stream.read().encode())
    return getattr(stream, "buffer", stream)


def _is_host(source: str) -> bool:
    first = source.partition("/")[0]
    return bool(seed_url(source)) and not _FILE_NAME.fullmatch(first) and not os.path.isdir(first or "/")


def _not_found(source: str, path: Path) -> str:
    beside = os.listdir(path.parent) if os.path.isdir(path.parent) and os.access(path.parent, os.R_OK) else []
    hint = did_you_mean(path.name, beside) or "; write a web address with http:// or https://"
    return f"there is no file or folder {quoted(source, 200)}{hint}"


@lru_cache(maxsize=1024)
def _tidy(section: Section) -> Section:
    return tuple(filter(None, (one_line(name)[:MAX_NAME] for name in section)))[:MAX_DEPTH]


class _Gathered:
    def __init__(self) -> None:
        self._seeds: dict[str, Seed] = {}
        self._listings: dict[str, None] = {}
        self._rejects: list[Reject] = []

    def add_folder(self, top: Path) -> None:
        def unreadable(error: OSError) -> None:
            self._reject(str(error.filename), Mention(1, "", fault=f"cannot read the folder: {error.strerror}"))

        for folder, subfolders, names in os.walk(top, onerror=unreadable):
            subfolders[:] = sorted(name for name in subfolders if not _NOT_SEEDS.fullmatch(name))
            for name in sorted(names):
                # Opening a pipe or a device could wait for ever.
                if not _NOT_SEEDS.fullmatch(name) and os.path.isfile(path := Path(folder, name)):
                    # Names are read as UTF-8 whatever the locale.
                    section = tuple(os.fsencode(n).decode(errors="replace") for n in path.parent.relative_to(top).parts)
                    self.add_file(path, section)

    def add_file(self, path: Path, above: Section = ()) -> None:
        try:
            with path.open("rb") as file:
                self.add(str(path), file_mentions(file, Path(path.name.lower().removesuffix(".gz")).suffix), above)
        except OSError as error:
            self._reject(str(path), Mention(1, "", fault=f"cannot read the file: {error.strerror}"))

    def add(self, file: str, mentions: Iterable[Mention], above: Section = ()) -> None:
        mention, most_rejects = None, len(self._rejects) + MAX_REJECTS
        for mention in mentions:
            if mention.fault or not (url := seed_url(mention.address)):
                self._reject(file, mention)
                if len(self._rejects) >= most_rejects:
                    self._reject(file, Mention(mention.line, "", fault="too many bad lines; the rest was not read"))
                    break
            elif mention.is_listing or (url.endswith((".xml", ".xml.gz")) and _SITEMAP.fullmatch(url)):
                self._listings[url] = None
            else:
                self._keep(url, mention, above + mention.section)
        if mention is None:
            self._reject(file, Mention(1, "", fault="holds no addresses"))

    def _keep(self, url: str, mention: Mention, section: Section) -> None:
        if (seed := self._seeds.get(url)) is None:
            if len(self._seeds) == MAX_SEEDS:
                raise UserError(f"more than {MAX_SEEDS:,} seeds; split them between crawls")
            seed = self._seeds[url] = Seed(url)
        if section and (section := _tidy(section)) and section not in seed.sections:
            seed.sections = [*seed.sections, section][:_MAX_SECTIONS]
        if mention.title and not seed.title:
            seed.title = one_line(mention.title)[:MAX_TITLE_CHARS]
        if mention.description and not seed.description:
            seed.description = one_line(mention.description)[:MAX_DESCRIPTION_CHARS]

    def _reject(self, file: str, mention: Mention) -> None:
        place, reason = one_line(f"{file}:{mention.line}"), one_line(mention.fault or why_not(mention.address))
        self._rejects.append(Reject(place, one_line(mention.address[:200]), reason))

    def result(self) -> Seeds:
        if not (self._seeds or self._listings):
            more = f" (and {len(self._rejects) - 1:,} more)" if len(self._rejects) > 1 else ""
            raise UserError(f"no valid seed; {self._rejects[0]}{more}" if self._rejects else "no seeds were found")
        return Seeds(list(self._seeds.values()), self._rejects, list(self._listings))
