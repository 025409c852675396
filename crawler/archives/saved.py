"""Give URLs to pages that were saved as files."""

import mimetypes
import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote

import xxhash

from catalog.page import Link, Page
from catalog.urls import SAVED_SUFFIX, normalize, origin_of
from crawler.extraction import extract

_URL_SAFE = "/!$&'()*+,;=:@[]"  # a browser leaves these unescaped in the links that we must match


class SavedSite:
    """A folder, served from a made-up host that is named after its absolute path."""

    def __init__(self, folder: Path, taken: set[str]) -> None:
        """`taken` holds the canonical URLs that files have been given, in this folder or another."""
        self._folder = folder
        self._origin = f"http://{xxhash.xxh3_64_hexdigest(os.fsencode(os.path.realpath(folder)))}{SAVED_SUFFIX}"
        self._taken = taken

    def pages(self, file: Path, body: bytes) -> Iterator[Page]:
        """The page in `file`. The first to name a canonical URL takes it, and a redirect leads there from the file."""
        local = self._url(file.relative_to(self._folder).as_posix())
        page = extract(local, body, mimetypes.guess_type(file.name)[0] or "")
        canonical = "" if page.canonical.startswith(self._origin) else page.canonical
        links: dict[str, Link] = {}
        for link in page.links:
            target = self._target(link.url, origin_of(canonical or local))
            if target not in (local, canonical):
                links.setdefault(target, Link(target, link.context, link.follow))
        page.links = list(links.values())
        if canonical and canonical not in self._taken:
            self._taken.add(canonical)
            page.url, page.canonical = canonical, ""
        yield page
        if page.url != local:
            yield Page(local, redirect=page.url)

    def _url(self, path: str) -> str:
        url = normalize(f"{self._origin}/{quote(os.fsencode(path), _URL_SAFE)}")
        assert url is not None
        return url

    def _target(self, url: str, true_origin: str) -> str:
        """A relative link leads to a saved file if there is one, and else to the site that the page came from."""
        if not url.startswith(f"{self._origin}/"):
            return url
        rest = url.removeprefix(self._origin)
        path = os.path.normpath(unquote(rest.partition("?")[0])).strip("/")
        for name in path, f"{path}/index.html".lstrip("/"):
            if any(os.path.isfile(self._folder / (name + suffix)) for suffix in ("", ".gz")):
                return self._url(name)
        return true_origin + rest
