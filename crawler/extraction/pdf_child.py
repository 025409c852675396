"""The program that `pdf.py` runs. For each length and PDF that it reads it prints JSON: [title, text] or null."""

import json
import resource
import signal
import sys
from contextlib import closing, suppress

import pypdfium2


def read(body: bytes, max_pages: int, max_chars: int) -> tuple[str, str] | None:
    try:
        with closing(pypdfium2.PdfDocument(body)) as document:
            title, text = document.get_metadata_value("Title"), ""
            for number in range(min(len(document), max_pages)):
                with closing(document[number]) as sheet:
                    text += sheet.get_textpage().get_text_bounded() + "\n"
                if len(text) >= max_chars:
                    break
    except (pypdfium2.PdfiumError, UnicodeError):  # damaged, or locked with a password
        return None
    return title[:max_chars], text[:max_chars].replace("\x02", "")  # PDFium's mark for a word hyphenated across lines


def serve(max_seconds: int, max_memory: int, max_pages: int, max_chars: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError, OSError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_AS, (max_memory, max_memory))
    while length := sys.stdin.buffer.readline():
        body = sys.stdin.buffer.read(int(length))
        signal.setitimer(signal.ITIMER_PROF, max_seconds)  # of CPU time; the signal ends the process
        print(json.dumps(read(body, max_pages, max_chars)), flush=True)


if __name__ == "__main__":
    serve(*map(int, sys.argv[1:]))
