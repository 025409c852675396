"""Printing. Results go to standard output, all else to standard error, and crawled text loses its control codes."""

import logging
import re
import shutil
import sys
import time
from collections.abc import Iterable, Mapping, Sequence

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LOG_SECONDS = 10  # between progress lines that go to a file or a pipe
_CLEAR = "\r\x1b[K"


def harmless(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def say(message: str) -> None:
    print(_CLEAR * sys.stderr.isatty() + harmless(message), file=sys.stderr, flush=True)


def show(*lines: str) -> None:
    _clear_progress()
    for line in lines:
        print(harmless(line))


def show_json(*values: object) -> None:
    """A line for each."""
    import msgspec

    _clear_progress()
    sys.stdout.flush()
    sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(values))


def show_table(rows: Iterable[Sequence[object]], header: Sequence[str] = ()) -> None:
    """Numbers are aligned right, and a fraction has three decimals."""
    body = list(rows)
    cells = [[_cell(value) for value in row] for row in ([header] if header else []) + body]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    numeric = [any(isinstance(row[n], int | float) for row in body) for n in range(len(widths))]
    for row in cells:
        padded = (
            cell.rjust(w) if right else cell.ljust(w) for cell, w, right in zip(row, widths, numeric, strict=True)
        )
        show("  ".join(padded).rstrip())


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def by_reason(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{reason} {count:,}" for reason, count in counts.items())


def local_time(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(seconds))


class TerminalProgress:
    """One line that is rewritten on a terminal, and an occasional line elsewhere."""

    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty()
        self._next = time.monotonic() + (0 if self._is_terminal else _LOG_SECONDS)

    def __call__(self, message: str) -> None:
        if time.monotonic() < self._next:
            return
        if self._is_terminal:
            line = harmless(message)[: shutil.get_terminal_size().columns - 1]
            print(_CLEAR + line, end="\r", file=sys.stderr, flush=True)
        else:
            self._next = time.monotonic() + _LOG_SECONDS
            say(message)


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def install_logging() -> None:
    """Our own messages, and of the libraries' only their errors."""
    root = logging.getLogger()
    if not any(isinstance(handler, _Handler) for handler in root.handlers):
        root.addHandler(_Handler())
    root.setLevel(logging.ERROR)
    for package in ("taxonomy", "categorizer", "catalog", "crawler", "taxocrawl"):
        logging.getLogger(package).setLevel(logging.INFO)


def _cell(value: object) -> str:
    return f"{value:.3f}" if isinstance(value, float) else f"{value:,}" if isinstance(value, int) else str(value)


def _clear_progress() -> None:
    if sys.stderr.isatty():
        print(_CLEAR, end="", file=sys.stderr, flush=True)
