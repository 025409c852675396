"""The title and text of a PDF, read by a child process, since a small PDF can take any time and memory to open."""

import atexit
import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from catalog.page import Page
from crawler.extraction.limits import MAX_PDF_MEMORY_BYTES, MAX_PDF_PAGES, MAX_PDF_SECONDS, MAX_TEXT_CHARS
from crawler.extraction.plain import page_from_text


class _Reader:
    """The child starts with the first PDF, which takes 0.1 s, and again after one that ended it."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        atexit.register(self._stop)

    def read(self, body: bytes) -> list[str] | None:
        with self._lock:
            answer = b""
            try:
                child = self._child = self._child or self._start()
                assert child.stdin and child.stdout
                child.stdin.write(b"%d\n%b" % (len(body), body))
                child.stdin.flush()
                answer = child.stdout.readline()
            except BrokenPipeError:
                pass
            finally:
                if not answer.endswith(b"\n"):
                    self._stop()
            return json.loads(answer) if self._child else None

    def _start(self) -> "subprocess.Popen[bytes]":
        limits = MAX_PDF_SECONDS, MAX_PDF_MEMORY_BYTES, MAX_PDF_PAGES, MAX_TEXT_CHARS
        command = [sys.executable, "-P", str(Path(__file__).with_name("pdf_child.py")), *map(str, limits)]
        pipe = subprocess.PIPE
        # In a session of its own it misses Ctrl-C, and ends when its input does.
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, start_new_session=True)

    def _stop(self) -> None:
        if child := self._child:
            self._child = None
            with suppress(BrokenPipeError), child:
                child.kill()


_reader = _Reader()
os.register_at_fork(after_in_child=_reader.__init__)  # type: ignore[misc]  # forks must not share its pipes


def page_from_pdf(url: str, body: bytes) -> Page:
    if (read := _reader.read(body)) is None:
        return Page(url, unfit="unsupported")
    title, text = read
    return page_from_text(url, text, title)
