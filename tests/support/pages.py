"""Small pages and PDFs for the tests of reading."""

import zlib

from crawler.extraction import extract

URL = "http://a.test/dir/page"
BEES = (
    "Honey bees live in colonies of many thousands. The queen lays the eggs, and the workers gather nectar and pollen. "
    "In winter they cluster on the comb to keep warm. A keeper opens the hive in spring to look for brood. "
    "Swarms leave in early summer to find a new home. Honey is taken off when the cells are capped."
)


def read(html, url=URL, **options):
    return extract(url, html.encode(), "text/html; charset=utf-8", **options)


def contexts(page):
    return {link.url.rpartition("/")[2]: link.context for link in page.links}


def pdf(text, title="", padding=0):
    content = zlib.compress(b"BT /F1 12 Tf 20 700 Td (%b) Tj ET" % text.encode() + b" 0 0 m 1 1 l S" * padding)
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>>",
        b"<</Length %d/Filter/FlateDecode>>stream\n%b\nendstream" % (len(content), content),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        b"<</Title(%b)>>" % title.encode(),
    ]
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % numbered for numbered in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R/Info 6 0 R>>\n%%EOF"


def warc_record(url, body=b"", status="200 OK", headers="Content-Type: text/html", kind="response"):
    block = f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode() + body
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Date: 2020-01-01T00:00:00Z\r\n"
    return f"{head}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"
