"""Learn from a directory site made of the dmoz set, and from the same examples as CSV: python -m benchmarks.directory

A quarter of the sites are left out of both, stored afterwards, and scored by whether their best candidate is right.
"""

import argparse
import csv
import json
from collections import defaultdict
from html import escape
from statistics import mean
from urllib.parse import quote

from xxhash import xxh32_intdigest

from benchmarks.datasets import DEFAULT_DATA_FOLDER, Dataset, load
from benchmarks.rig import Bench, bench
from taxonomy.formats import parse_taxonomy
from taxonomy.graph import Taxonomy
from tests.support.web import WebServer

HOME, PAGE_SIZE = "http://directory.test/", 50


def names_down_to(taxonomy: Taxonomy, id_: str) -> tuple[str, ...]:
    category = taxonomy[id_]
    return (*(names_down_to(taxonomy, category.parents[0]) if category.parents else ()), category.name)


def site(data: Dataset, listed: list[str]) -> dict[str, str]:
    """The directory's pages and the sites that it lists. An entry has only its site's first words."""

    def address(path: tuple[str, ...]) -> str:
        return HOME + "".join(quote(name.replace(" ", "_"), safe="") + "/" for name in path)

    def link(path: tuple[str, ...]) -> str:
        return f'<a href="{address(path)}">{escape(path[-1]) if path else "Top"}</a>'

    entries: dict[tuple[str, ...], list[str]] = {
        (): [],
        **{names_down_to(data.taxonomy, c.id): [] for c in data.taxonomy},
    }
    pages = {}
    for url in listed:
        words = escape(data.documents[url].text).split()
        pages[url] = f"<!doctype html><meta charset=utf-8><p>{' '.join(words)}"
        for id_ in data.labels[url]:
            entry = f'<li><a href="{url}">{" ".join(words[:3])}</a> - {" ".join(words[3:12])}'
            entries[names_down_to(data.taxonomy, id_)].append(entry)
    for path, rows in entries.items():
        crumbs = " &gt; ".join(link(path[:n]) for n in range(len(path) + 1))
        below = "".join(f"<li>{link(other)}" for other in entries if other and other[:-1] == path)
        for number, start in enumerate(range(0, len(rows) or 1, PAGE_SIZE), 1):
            more = f'<a rel="next" href="?page={number + 1}">Next</a>' if start + PAGE_SIZE < len(rows) else ""
            pages[address(path) + (f"?page={number}" if start else "")] = (
                f"<meta charset=utf-8><title>Directory: {escape(' / '.join(path))}</title>"
                f'<nav class="breadcrumb">{crumbs}</nav><ul>{below}</ul>'
                f"<ul>{''.join(rows[start : start + PAGE_SIZE])}</ul>{more}"
            )
    return pages


def ingest(work: Bench, data: Dataset, urls: list[str]) -> None:
    lines = (json.dumps({"url": url, "text": data.documents[url].text}) for url in urls)
    (work.folder / "pages.jsonl").write_text("\n".join(lines))
    work.run("ingest", work.folder / "pages.jsonl")


def top1(work: Bench, data: Dataset, unlisted: list[str]) -> float:
    ingest(work, data, unlisted)
    taxonomy = parse_taxonomy(work.run("taxonomy", "export"), "yaml", "export")
    best = defaultdict(tuple)
    for record in work.records():
        for url in (record["url"], *record["aliases"]) if record["candidates"] else ():
            best[url] = names_down_to(taxonomy, record["candidates"][0]["id"])
    return mean(best[url] in {names_down_to(data.taxonomy, id_) for id_ in data.labels[url]} for url in unlisted)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    data = load("dmoz")
    unlisted = [url for url in data.labels if xxh32_intdigest(url.encode()) % 4 == 0]
    listed = sorted(data.labels.keys() - unlisted)
    with bench() as work, WebServer(site(data, listed)) as web:
        options = ("--learn-sections", "--depth", 0, "--delay", 0, "--no-discover", "--proxy", web.url)
        seconds = work.seconds("crawl", HOME, *options)
        status = work.status()
        print(f"crawled in {seconds:.0f} s: {status['categories']} categories, {status['examples']:,} examples")
        print(f"from the directory: top1 {top1(work, data, unlisted):.3f} on {len(unlisted):,} unlisted sites")
    with bench() as work:
        work.run("taxonomy", "import", DEFAULT_DATA_FOLDER / "dmoz" / "taxonomy.yaml")
        ingest(work, data, listed)
        with open(work.folder / "examples.csv", "w", newline="") as file:
            csv.writer(file).writerows([("url", "category"), *((u, id_) for u in listed for id_ in data.labels[u])])
        work.run("examples", "add", work.folder / "examples.csv")
        work.run("train")
        print(f"from CSV: top1 {top1(work, data, unlisted):.3f}")


if __name__ == "__main__":
    main()
