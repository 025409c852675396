"""Feed damaged files to the readers of taxonomies, examples, seeds, sitemaps and directory pages.

    python -m benchmarks.fuzz_files [DATA_FOLDER] [--seconds 60] [--seed 0] [--out FOLDER]

A finding is an exception other than a one-line UserError, a slow case, or a result that breaks the reader's promise.
"""

import argparse
import gzip
import random
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from catalog.urls import normalize
from crawler.seeds import read_listing, read_seeds
from crawler.seeds.directory import read_directory_page
from taxonomy.errors import UserError
from taxonomy.examples_file import read_examples
from taxonomy.formats import EXPORT_FORMATS, parse_taxonomy, read_taxonomy, write_taxonomy
from taxonomy.graph import Category, Taxonomy
from taxonomy.sections import from_sections
from taxonomy.tree import tree_lines

SLOW_SECONDS = 2.0  # of CPU; a case is at most a few hundred kilobytes
PIECES = [
    *(bytes([byte]) for byte in b"\0\n\r\t\x1b\xff \"'\\<>&;,|:#%[]{}()*-=/@?."),
    *b'&a *a <!-- <![CDATA[ ]]> &#0; &#xD800; &amp; \\ud800 \\U00110000 """ !!binary <<: root nan %00 %ff'.split(),
    *b"<dl> </dl> <h3> <li> <ul> <h2> <a </a> <table> <outline> </outline> http:// http://[ // ../ xn-- ?url=".split(),
    *(text.encode() for text in ("\ufeff", "\u2028", "\x85", "İ", "²", "＠", "℀", "e\u0301")),
]
DIRECTORY_PAGE = b"""<title>Golf | D</title><base href="/s/golf/"><nav><a href="/a/">A</a></nav>
<p><a href="/">Top</a> &gt; <a href="/s/">S</a> &gt; Golf</p><h1>Golf</h1><a href="clubs/">Clubs</a>
<a href="/b/">B@</a><h2>Shops</h2><ul><li>Tees<ul><li><a href="/out?url=http%3A//a.test/">A</a> - one</ul></ul>
<dl><dt><a href="/go/17">B</a>
<dd>two</dl><table><tr><td>C<td><a href="http://c.test">site</a></table><a rel=next href="?page=2">2</a>"""
SEED_FILES = {
    "list.txt": b"# sites\nhttp://a.test/x?y=1\nb.test:8080 - B\n- <https://c.test/>\n",
    "table.csv": b'Sites;;\nurl;section;title\nhttp://a.test/;Sport/Golf;"A ""b"""\nb.test;Arts > Film;B\n',
    "list.md": b"# All\n## Sport\n- [A](http://a.test/x_(y)) - one ![b](http://b.test/i)\n",
    "feed.xml": b"<rss><channel><item><title>A</title><link><![CDATA[http://a.test/]]></link></item></channel></rss>",
    "page.html": DIRECTORY_PAGE,
}


def check_taxonomy(path: Path) -> None:
    taxonomy = read_taxonomy(path)
    assert not any("\x1b" in line or "\n" in line for line in tree_lines(taxonomy, ids=True))
    for format in EXPORT_FORMATS:
        try:
            assert parse_taxonomy(write_taxonomy(taxonomy, format), format, "export") == taxonomy, format
        except UserError as error:
            raise AssertionError(f"an export is refused: {error}") from None


def check_seeds(path: Path) -> None:
    found = read_seeds([path])
    assert all(normalize(seed.url) == seed.url for seed in found.seeds)
    assert not any("\n" in str(reject) or "\x1b" in str(reject) for reject in found.rejects)
    from_sections(section for seed in found.seeds for section in seed.sections)


def check_listing(path: Path) -> None:
    pages, sitemaps = read_listing(path.read_bytes(), "http://d.test/sitemap.xml")
    assert all(normalize(url) == url for url in pages + sitemaps)


def check_directory(path: Path) -> None:
    page = read_directory_page("http://d.test/s/golf/", path.read_bytes(), "text/html", "http://d.test/")
    assert all(normalize(found.url) == found.url for found in (*page.entries, *page.subsections))
    from_sections(entry.section for entry in page.entries)


def samples(data: Path) -> list[tuple[Callable[[Path], object], str, bytes]]:
    categories = [
        Category("a", "Arts", (), "Made things", ("x", "y z"), "http://v.test/a", 0.5, {"w": -1.0}),
        Category("b", "Books", ("a",)),
        Category("c", "Comics", ("a", "b")),
    ]
    taxonomy = Taxonomy(categories, {"d": "c", "e": None})
    suffixes = {"turtle": "ttl", "rdfxml": "rdf"}
    taxonomies = {f"t.{suffixes.get(f, f)}": write_taxonomy(taxonomy, f).encode() for f in EXPORT_FORMATS}
    taxonomies |= {"paths.txt": b"A/B/C\nA/D\nE > F\n", "tiers.csv": b"Tier 1,Tier 2,keywords\nA,,x\nA,B,y|z\n"}
    seeds = dict(SEED_FILES)
    for folder in ("bookmarks", "opml", "sitemaps", "dmoz-rdf"):
        for path in sorted(data.glob(f"formats/{folder}/*.*")):
            (taxonomies if "structure" in path.name else seeds)[path.name] = path.read_bytes()
    return [
        *((check_taxonomy, name, content) for name, content in taxonomies.items() for _ in range(3)),
        *((check_seeds, name, content) for name, content in seeds.items()),
        *((check_listing, name, content) for name, content in seeds.items() if name.endswith((".xml", ".gz"))),
        *[(check_directory, "page.html", DIRECTORY_PAGE)] * 8,
        *[(read_examples, "e.csv", b'url,category,group\nhttp://a.test/,"a, b",g\nhttp://b.test/,,\n')] * 2,
    ]


def damaged(content: bytes, chance: random.Random) -> bytes:
    for _ in range(chance.randint(1, 4)):
        start = chance.randint(0, len(content))
        end = min(len(content), start + chance.choice((0, 0, 1, 3, 10, 60)))
        piece = chance.choice((chance.choice(PIECES), chance.choice(PIECES), content[start:end] * 2, b""))
        if chance.random() < 0.02:  # a long run shows what is quadratic
            piece *= 60_000 // (len(piece) + 1)
        content = content[:start] + piece + content[end:]
    return gzip.compress(content, 1, mtime=0) if chance.random() < 0.02 else content


def finding(check: Callable[[Path], object], path: Path) -> str | None:
    started = time.process_time()
    try:
        try:
            check(path)
        except UserError as error:
            assert check not in (check_listing, check_directory) and "\n" not in str(error) and "\x1b" not in str(error)
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        return f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno} in {check.__name__}"
    return f"slow {path.name} in {check.__name__}" if time.process_time() - started > SLOW_SECONDS else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--seconds", type=float, default=60, help="of CPU")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, help="where to keep the first case of each finding")
    options = parser.parse_args()
    out = options.out or Path(tempfile.mkdtemp())
    out.mkdir(parents=True, exist_ok=True)
    chance, corpus, findings, cases = random.Random(options.seed), samples(options.data), Counter[str](), 0
    while time.process_time() < options.seconds:
        check, name, content = chance.choice(corpus)
        (path := out / name).write_bytes(damaged(content, chance))
        cases += 1
        if found := finding(check, path):
            findings[found] += 1
            if findings[found] == 1:
                print(f"{found}: {path.rename(out / f'{cases}-{name}')}", flush=True)
        path.unlink(missing_ok=True)
    print(f"{cases:,} cases, {findings.total()} findings of {len(findings)} kinds")
    sys.exit(bool(findings))


if __name__ == "__main__":
    main()
