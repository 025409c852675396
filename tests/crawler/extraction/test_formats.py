import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from w3lib.encoding import html_to_unicode

from benchmarks.fuzz_pages import FRAGMENTS, check_page
from crawler.extraction import extract, limits, page_from_html
from crawler.extraction import pdf as pdf_module
from crawler.extraction.nesting import tame
from tests.support.pages import URL, contexts, pdf, read


@pytest.mark.parametrize("content_type", ["application/pdf", "text/html", ""])
def test_a_pdf_is_known_by_its_bytes(content_type):
    page = extract("http://a.test/report.html", pdf("Honey yields rose", "Report"), content_type)
    assert (page.title, page.text, page.unfit) == ("Report", "Honey yields rose", "")


def test_a_pdf_that_is_damaged_or_too_costly_spoils_no_other(monkeypatch):
    monkeypatch.setattr(pdf_module, "MAX_PDF_MEMORY_BYTES", 200 * 2**20)
    monkeypatch.setattr(pdf_module, "MAX_PDF_SECONDS", 1)
    monkeypatch.setattr(pdf_module, "_reader", pdf_module._Reader())
    for body in b"%PDF-1.4 and no more", pdf("Bomb", padding=3_000_000):
        assert extract(URL, body).unfit == "unsupported"
        assert extract(URL, pdf("Fine")).text == "Fine"


def test_a_zip_served_as_html_is_unsupported():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("a.html", "<html><p>Hello")
    assert extract(URL, buffer.getvalue(), "text/html").unfit == "unsupported"


@pytest.mark.parametrize(
    ("body", "content_type", "text"),
    [
        (b"a <b> c\r\n\r\n d\te", "text/plain", "a <b> c\nd e"),
        (b"<!DOCTYPE html><p>Hi", "text/plain", "Hi"),
        (b"<html><p>Hi", "application/pdf", "Hi"),
        (b"<p>%PDF-1.4 starts a PDF", "text/html", "%PDF-1.4 starts a PDF"),
        (b"Hi", "", "Hi"),
        (b"", "text/html", ""),
        ("<p>Привет".encode("koi8-r"), "text/html; charset=KOI8-R", "Привет"),
        ("<meta charset=shift_jis><p>蜂".encode("shift_jis"), "text/html", "蜂"),
        (b"<p>\x93caf\xe9\x94", "text/html; charset=iso-8859-1", "“café”"),
        ("<p>café".encode("utf-16"), "text/html; charset=utf-8", "café"),
        (b"<p>caf\xe9", "text/html; charset=utf-8", "caf\ufffd"),
        (b'{"a": 1}', "application/json", None),
        (b"<?xml version='1.0'?><rss version='2.0'>", "text/html", None),
        (bytes(range(256)), "text/plain", None),
    ],
)
def test_types_and_encodings(body, content_type, text):
    page = extract(URL, body, content_type)
    assert (page.text, page.unfit) == (text or "", "unsupported" if text is None else "")


def test_encodings_agree_with_w3lib(shared_data):
    cases = (shared_data / "formats/html5lib-encoding-tests1.dat").read_bytes().split(b"#data\n")[1:]
    assert len(cases) > 50
    for case in cases:
        body = case.partition(b"#encoding")[0] + b"\"'--></script></style></title><p>\xb1\xe6"
        assert extract(URL, body, "text/html") == page_from_html(URL, html_to_unicode("text/html", body, url=URL)[1])


@pytest.mark.parametrize(
    "costly",
    [
        "<div>" * 30_000,
        "<span>" * 10_000 + "</x>" * 10_000,
        "<ul><li>" * 5000 + "</li></ul>" * 5000,
        "<p " + " ".join(f"a{n}" for n in range(100_000)) + ">",
        f"<p><a href={'x' * 100_000}>" + "<p>x" * 5000,
    ],
    ids=["nested", "stray end tags", "balanced", "attributes", "long open link"],
)
def test_costly_markup_is_flattened_and_still_read(costly):
    html = f"<title>Deep</title>{costly}<p>Bottom <a href=out>way out</a>"
    tamed = tame(html.encode())
    assert not any(part in tamed for part in (b"<div", b"<span", b"<ul", b"a999", b"xxx"))
    page = read(html)
    assert page.title == "Deep" and page.text.endswith("Bottom way out") and "out" in contexts(page)


def test_formatting_tags_are_not_copied_into_every_paragraph():
    html = "<p>" + "".join(f"<b a={n}><!--</b>-->" for n in range(1000)) + "<p>x" * 1000
    assert b"<b a" not in tame(html.encode())
    assert read(html).text == "\n".join("x" * 1000)


def test_code_in_a_script_is_not_taken_for_costly_markup():
    page = read(f"<script>if (i<n {' + x' * 10_000}) go()</script><nav>Menu</nav><p>Text")
    assert page.text == "Text"


def test_elements_too_deep_to_walk_give_their_text_and_links():
    page = read("<div>" * 1500 + "<script>no</script>Bottom <a href=out>out</a>")
    assert (page.text, list(contexts(page))) == ("Bottom out", ["out"])


def test_a_huge_page_has_bounded_fields():
    words = "word " * 2000
    html = f"<title>{words}</title><meta name=description content='{words}'><h1><a href=x>{words}</a></h1>"
    page = read(html + "<h2>A <b>heading</b> of some length</h2>" * 200_000)
    check_page(page)
    assert len(page.text) == limits.MAX_TEXT_CHARS


@settings(max_examples=300)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.binary(max_size=3), max_size=40))
def test_any_markup_gives_a_sound_page(fragments):
    check_page(extract(URL, b"".join(fragments), "text/html; charset=utf-8"))
