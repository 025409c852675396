import gzip
import json

import brotli
import pytest

from crawler.archives import read_pages
from crawler.archives.entries import MAX_ENTRY_BYTES
from taxonomy.errors import UserError
from tests.support.pages import pdf, warc_record

GOOD = warc_record("http://a.test/good", b"<p>Good")


@pytest.fixture
def load(tmp_path):
    def load(files, path=None):
        for name, data in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
            (tmp_path / name).write_bytes(data)
        rejects = []
        paths = [tmp_path / name for name in ([path] if path else files)]
        dated = read_pages(paths, lambda place, reason: rejects.append(f"{place[len(str(tmp_path)) + 1 :]}: {reason}"))
        return [page for page, _ in dated], rejects

    return load


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_warc(load, pack):
    zipped = gzip.compress(b"<p>Zipped")
    chunked = b"5\r\n%b\r\n%x\r\n%b\r\n0\r\n\r\n" % (zipped[:5], len(zipped) - 5, zipped[5:])
    records = [
        warc_record("http://a.test/1", chunked, headers="Transfer-Encoding: Chunked\r\nContent-Encoding: gzip"),
        warc_record("<http://A.test/2>", brotli.compress(b"<p>Brotli"), headers="Content-Encoding: br"),
        warc_record("http://a.test/3", status="301 Moved", headers="Location: /1"),
        warc_record("http://a.test/4", b"<p>Gone", status="404 Not Found"),
        warc_record("http://a.test/5", b"<p>Shy", headers="X-Robots-Tag: bot: none\r\nX-Robots-Tag: noindex"),
        warc_record("http://a.test/6", kind="revisit"),
        warc_record("dns:a.test"),
    ]
    pages, rejects = load({"crawl": pack(b"".join(records))})
    assert [(page.url[-1], page.text, page.redirect, page.unfit) for page in pages] == [
        ("1", "Zipped", "", ""),
        ("2", "Brotli", "", ""),
        ("3", "", "http://a.test/1", ""),
        ("4", "", "", "http-404"),
        ("5", "Shy", "", "noindex"),
    ]
    assert not rejects


def test_a_bad_response_is_reported_and_the_rest_is_read(load):
    bomb = warc_record("http://a.test/", gzip.compress(bytes(MAX_ENTRY_BYTES + 9), 1), headers="Content-Encoding: gzip")
    pages, rejects = load({"a.warc": bomb + warc_record("http://[oops") + GOOD})
    assert [page.text for page in pages] == ["Good"]
    assert rejects == ["a.warc, record 1: larger than 32 MB", "a.warc, record 2: its target is not a usable URL"]


@pytest.mark.parametrize(
    "damaged",
    [
        GOOD + GOOD[:-8],
        GOOD + GOOD[:30],
        GOOD + b"rubbish\r\n",
        GOOD + b"WARC/1.0\r\nX: " + b"x" * 3_000_000,
        gzip.compress(GOOD) + gzip.compress(GOOD)[:-30],
    ],
    ids=["cut body", "cut header", "rubbish", "endless header", "cut gzip"],
)
def test_damage_is_reported_and_what_came_before_is_kept(load, damaged):
    pages, rejects = load({"a.warc": damaged})
    assert ([page.text for page in pages], len(rejects)) == (["Good"], 1)


@pytest.mark.parametrize(
    ("name", "url", "words"),
    [
        ("example.warc.gz", "http://example.com/", "illustrative examples"),
        ("example-iana.org-chunked.warc", "http://www.iana.org/", "DNS Root"),
        ("whirlwind.warc.gz", "https://an.wikipedia.org/wiki/Escopete", "Guadalachara"),
    ],
)
def test_real_warcs(shared_data, name, url, words):
    [(page, fetched_at)] = read_pages([shared_data / "formats/warc" / name], pytest.fail)
    assert page.url == url and words in page.text and fetched_at > 1.4e9


@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_json_lines(load, encoding, end):
    lines = [
        json.dumps({"url": "http://A.test", "text": " Café\n\nopen ", "title": "One", "extra": 1}, ensure_ascii=False),
        "",
        "{broken",
        json.dumps({"url": "a sentence", "text": "x"}),
        json.dumps({"url": "http://a.test/none"}),
        json.dumps({"url": "http://a.test/2", "html": "<p>Two", "title": "Given"}),
    ]
    pages, rejects = load({"p.jsonl.gz": gzip.compress(end.join(lines).encode(encoding))})
    found = [(page.url, page.title, page.text) for page in pages]
    assert found == [("http://a.test/", "One", "Café\nopen"), ("http://a.test/2", "Given", "Two")]
    assert [reject.split(":")[1] for reject in rejects] == ["3", "4", "5"]


def test_an_overlong_line_is_skipped(load):
    pages, rejects = load({"p.jsonl": b" " * (MAX_ENTRY_BYTES + 9) + b'\n{"url": "http://a.test/", "text": "x"}'})
    assert (len(pages), rejects) == (1, ["p.jsonl:1: larger than 32 MB"])


def test_links_between_saved_files_resolve(load):
    files = {
        "s/a b.html": "<a href='sub/'>Sub</a> <a href='é(1).pdf'>PDF</a> <a href=notes.txt>Notes</a>".encode(),
        "s/notes.txt.gz": gzip.compress(b"Plain"),
        "s/é(1).pdf": pdf("Paper"),
        "s/sub/index.html": b"<link rel=canonical href=https://b.test/x><a href='../a b.html'>A</a> <a href=/y>Y</a>",
        "s/logo.png": b"\x89PNG",
        "s/.git/x.html": b"<p>Hidden",
    }
    (first, notes, paper, sub, alias), rejects = load(files, "s")
    assert first.url.endswith(".invalid/a%20b.html") and not rejects
    assert [link.url for link in first.links] == [alias.url, paper.url, notes.url]
    assert (notes.text, paper.text, sub.url, alias.redirect) == ("Plain", "Paper", "https://b.test/x", sub.url)
    assert [link.url for link in sub.links] == [first.url, "https://b.test/y"]
    assert load({}, "s/a b.html")[0] == [first]


def test_two_files_that_name_one_canonical_are_both_kept(load):
    link = b"<link rel=canonical href=https://b.test/x>"
    pages, _ = load({"s/1.html": link + b"One", "s/2.html": link + b"Two"})
    assert len({page.url for page in pages if page.text}) == 2


def test_a_missing_file_or_an_empty_folder_is_refused_before_anything_is_read(tmp_path):
    with pytest.raises(UserError, match="holds no"):
        read_pages([tmp_path], pytest.fail)
    (tmp_path / "a.warc").write_bytes(GOOD)
    with pytest.raises(UserError, match=r"cannot read .*absent"):
        read_pages([tmp_path / "a.warc", tmp_path / "absent"], pytest.fail)
