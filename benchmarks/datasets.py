"""The labelled sets as the categorizer would see them after a crawl, loaded without Redis."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from catalog.keys import page_id
from catalog.page import Page
from catalog.pages.inbound import OTHER_SITES_CAP, OWN_SITE_CAP, PER_SITE_CAP
from catalog.urls import normalize, site_of
from categorizer.document import Document, LinkContext
from crawler.archives import read_pages
from taxonomy.examples_file import read_examples
from taxonomy.formats import read_taxonomy
from taxonomy.graph import Taxonomy

NAMES = ("schools", "webkb", "dmoz")
DEFAULT_DATA_FOLDER = Path("../shared/data")


class Dataset(NamedTuple):
    taxonomy: Taxonomy
    documents: dict[str, Document]  # by URL, labelled or not
    labels: dict[str, set[str]]
    groups: dict[str, str]  # empty unless the set has groups, such as the universities of webkb


def load(name: str, data_folder: str | Path = DEFAULT_DATA_FOLDER) -> Dataset:
    folder = Path(data_folder, name)
    pages = load_pages(folder)
    redirects = {url: page.redirect for url, page in pages.items() if page.redirect}

    def resolve(url: str) -> str:
        seen = set()
        while url in redirects and url not in seen:
            seen.add(url)
            url = redirects[url]
        return url

    records = {url: page for url, page in pages.items() if not page.redirect and not page.unfit}
    inbound: dict[str, dict[str, LinkContext]] = defaultdict(dict)
    for source, page in pages.items():
        for link in page.links:
            if link.follow and (target := resolve(link.url)) != source and target in records:
                inbound[target].setdefault(source, link.context)
    ranks = {url: page_id(url)[-4:] for url in pages}
    documents = {url: page.document(site_of(url), _sample(url, inbound[url], ranks)) for url, page in records.items()}

    labels: dict[str, set[str]] = {}
    groups = {}
    for row in read_examples(folder / "labels.csv"):
        if (url := resolve(normalize(row.url) or "")) in documents:
            labels.setdefault(url, set()).add(row.category)
            if row.group:
                groups[url] = row.group
    return Dataset(read_taxonomy(folder / "taxonomy.yaml"), documents, labels, groups)


def load_pages(folder: Path) -> dict[str, Page]:
    files: Iterable[Path] = sorted(folder.glob("pages.*")) or [folder / "pages.warc.gz"]
    return {page.url: page for page, _ in read_pages(files, lambda *fault: print(*fault, sep=": ", file=sys.stderr))}


def _sample(target: str, contexts: dict[str, LinkContext], ranks: dict[str, bytes]) -> list[LinkContext]:
    """The sources with the lowest hashes, capped by site."""
    own_site = site_of(target)
    taken: Counter[str] = Counter()
    sample = []
    for source in sorted(contexts, key=ranks.__getitem__):
        site = site_of(source)
        if site == own_site:
            room = taken[site] < OWN_SITE_CAP
        else:
            room = taken[site] < PER_SITE_CAP and len(sample) - taken[own_site] < OTHER_SITES_CAP
        if room:
            taken[site] += 1
            sample.append(contexts[source])
    return sample
