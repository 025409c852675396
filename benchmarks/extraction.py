"""How well and how fast pages are read: python -m benchmarks.extraction [DATA_FOLDER]"""

import argparse
import gzip
import json
import re
import time
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path
from statistics import mean

import xxhash
from warcio.archiveiterator import ArchiveIterator

from benchmarks.datasets import DEFAULT_DATA_FOLDER
from catalog.fingerprint import bands, same_page
from catalog.page import Page
from catalog.urls import normalize
from crawler.extraction import extract

Response = tuple[str, bytes, str]  # URL, body and Content-Type


def responses(folder: Path) -> list[Response]:
    with (folder / "pages.warc.gz").open("rb") as file:
        return [
            (url, record.content_stream().read(), record.http_headers.get_header("Content-Type", ""))
            for record in ArchiveIterator(file)
            if record.rec_type == "response"
            and record.http_headers.get_statuscode() == "200"
            and (url := normalize(record.rec_headers.get_header("WARC-Target-URI")))
        ]


def word_f1(found: str, wanted: str) -> float:
    found_words, wanted_words = (Counter(re.findall(r"\w+", text.lower())) for text in (found, wanted))
    total = found_words.total() + wanted_words.total()
    return 2 * (found_words & wanted_words).total() / total if total else 1.0


def half_of(url: str) -> str:
    """The rules for main text were chosen by looking at the development half only."""
    return ("development", "held out")[xxhash.xxh3_64_intdigest(url.encode()) % 2]


def main_texts(folder: Path) -> dict[str, str]:
    with gzip.open(folder / "main-text.jsonl.gz") as file:
        return {normalize(row["url"]) or "": row["text"] for row in map(json.loads, file)}


def main_text_f1(pages: list[Page], folder: Path) -> dict[str, float]:
    wanted = main_texts(folder)
    scores = defaultdict(list)
    for page in pages:
        score = word_f1(page.text, wanted[page.url])
        scores["all"].append(score)
        scores[half_of(page.url)].append(score)
    return {part: mean(values) for part, values in scores.items()}


def report(folder: Path) -> None:
    fetched = responses(folder)
    start = time.process_time()
    for response in fetched:
        extract(*response)
    extract_ms = (time.process_time() - start) / len(fetched) * 1e3
    pages = [extract(*response) for response in fetched]
    start = time.process_time()
    keys = [bands(page) for page in pages]
    bands_ms = (time.process_time() - start) / len(pages) * 1e3

    sharing = defaultdict(list)
    for index, page_keys in enumerate(keys):
        for key in page_keys:
            sharing[key].append(index)
    candidates = {pair for indexes in sharing.values() for pair in combinations(indexes, 2)}
    copies = sum(same_page(pages[a], pages[b]) for a, b in candidates)
    print(f"{folder.name}: {len(pages)} pages; CPU a page: extract {extract_ms:.2f} ms, bands {bands_ms:.3f} ms")
    print(f"  unfit: {dict(Counter(page.unfit for page in pages if page.unfit))}")
    print(f"  hubs: {sum(page.hub for page in pages)}")
    print(f"  languages: {Counter(page.language for page in pages).most_common(4)}")
    print(f"  pairs that share a key: {len(candidates)}, of which copies: {copies}")
    if (folder / "main-text.jsonl.gz").exists():
        print("  main text F1:", ", ".join(f"{part} {f1:.3f}" for part, f1 in main_text_f1(pages, folder).items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_folder", nargs="?", type=Path, default=DEFAULT_DATA_FOLDER)
    data_folder = parser.parse_args().data_folder
    for name in ("schools", "webkb", "modern"):
        report(data_folder / name)


if __name__ == "__main__":
    main()
