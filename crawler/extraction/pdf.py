"""The title and text of a PDF."""

from contextlib import closing

from catalog.page import Page
from crawler.extraction.limits import MAX_PDF_PAGES, MAX_TEXT_CHARS
from crawler.extraction.plain import page_from_text


def page_from_pdf(url: str, body: bytes) -> Page:
    import pypdfium2  # slow to import, and many crawls meet no PDF

    try:
        with closing(pypdfium2.PdfDocument(body)) as document:
            title, text = document.get_metadata_value("Title"), ""
            for number in range(min(len(document), MAX_PDF_PAGES)):
                with closing(document[number]) as sheet:
                    text += sheet.get_textpage().get_text_bounded() + "\n"
                if len(text) >= MAX_TEXT_CHARS:
                    break
    except (pypdfium2.PdfiumError, UnicodeError):  # damaged, or locked with a password
        return Page(url, unfit="unsupported")
    return page_from_text(url, text, title)
