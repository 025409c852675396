import random
import resource

import pytest
from scrapy.http import Response
from warcio.archiveiterator import ArchiveIterator

from crawler.archives import read_pages
from crawler.download.warc import WarcArchive
from taxonomy.errors import UserError

URL = "http://a.test/"
WHEN = 1_700_000_000.25


def read_back(folder):
    found = []
    for file in sorted(folder.iterdir()):
        with file.open("rb") as stream:
            for record in ArchiveIterator(stream):
                if record.rec_type == "response":
                    found.append((record.http_headers, record.content_stream().read()))
    return found


def noise(seed):
    return Response(URL, body=random.Random(seed).randbytes(3000))


def test_reading_back_gives_the_same_response(tmp_path):
    headers = {"Content-Type": "text/html", "X-Robots-Tag": ["a: none", "noindex"], "Location": "/é"}
    wire = {"Content-Encoding": "gzip", "Transfer-Encoding": "chunked", "Content-Length": "1"}
    archive = WarcArchive(tmp_path)
    archive.write(URL, Response(URL, 299, headers | wire, b"\r\n\r\nWARC/1.1\xff"), WHEN)
    archive.flush()
    [(http, body)] = read_back(tmp_path)
    archive.close()
    assert (http.get_statuscode(), body) == ("299", b"\r\n\r\nWARC/1.1\xff")
    assert [value for _, value in http.headers] == ["text/html", "a: none", "noindex", "/é", "13"]


def test_ingest_reads_pages_and_redirects_and_no_304_hides_them(tmp_path):
    archive = WarcArchive(tmp_path / "new")
    archive.write(URL, Response(URL, 200, {"Content-Type": "text/html"}, b"<title>Bees</title>"), WHEN)
    archive.write(URL, Response(URL, 304), WHEN + 1)
    archive.write(f"{URL}old", Response(URL, 301, {"Location": "/"}), WHEN)
    archive.close()
    (page, when), (moved, _) = read_pages([tmp_path / "new"], lambda *fault: pytest.fail(str(fault)))
    assert (page.title, when, moved.redirect) == ("Bees", WHEN, URL)


def test_files_rotate_in_order_and_none_is_empty(tmp_path):
    archive = WarcArchive(tmp_path, file_bytes=5000)
    for seed in range(6):
        archive.write(URL, noise(seed), WHEN)
    archive.close()
    assert len(list(tmp_path.iterdir())) == 3
    assert [body for _, body in read_back(tmp_path)] == [noise(seed).body for seed in range(6)]


def test_a_failed_write_leaves_whole_records_and_can_be_made_good(tmp_path):
    archive = WarcArchive(tmp_path)
    archive.write(URL, noise(0), WHEN)
    archive.flush()
    archive.write(URL, noise(1), WHEN)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (5000, limits[1]))
    try:
        with pytest.raises(UserError, match="cannot write WARC"):
            archive.flush()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert len(read_back(tmp_path)) == 1
    archive.close()
    assert [body for _, body in read_back(tmp_path)] == [noise(0).body, noise(1).body]


def test_a_file_in_place_of_the_folder(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(UserError, match="taken"):
        WarcArchive(tmp_path / "taken")
