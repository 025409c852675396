"""A connection that carries one exchange at a time."""

import asyncio
from typing import cast

from crawler.download.errors import FetchError
from crawler.download.reader import ResponseReader


class Connection(asyncio.Protocol):
    def __init__(self) -> None:
        self._closed = False
        self._waiting: tuple[ResponseReader, asyncio.Future[FetchError | None]] | None = None

    @property
    def is_open(self) -> bool:
        # A transport begins to close a turn of the loop before it says so, and uvloop raises on a write by then.
        return not (self._closed or self.transport.is_closing())

    async def exchange(self, request: bytes, reader: ResponseReader) -> None:
        """Send a request and fill `reader`. A failure or a cancellation closes the connection."""
        if not self.is_open:
            raise FetchError("connection", "closed before the request was sent")
        outcome = asyncio.get_running_loop().create_future()
        self._waiting = reader, outcome
        try:
            self.transport.write(request)
            if failure := await outcome:
                raise FetchError(*failure.args)  # a fresh one, which no frame in its own traceback refers to
        except BaseException:
            self.close()
            raise
        finally:
            self._waiting = None
            reader.release()

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self.transport.abort()  # an orderly TLS shutdown would hold the descriptor until the server answers

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        if self._waiting is None:  # nothing was asked, so the next answer could not be told from this
            self.close()
            return
        reader = self._waiting[0]
        try:
            reader.feed(data)
        except FetchError as error:
            self._finish(error)
        else:
            if reader.done:
                self._finish(None)

    def connection_lost(self, exc: Exception | None) -> None:
        self._closed = True
        if self._waiting is None:
            return
        if exc:
            self._finish(FetchError("connection", f"lost: {exc}"))
            return
        try:
            self._waiting[0].feed_end()
        except FetchError as error:
            self._finish(error)
        else:
            self._finish(None)

    def _finish(self, failure: FetchError | None) -> None:
        if self._waiting and not self._waiting[1].done():
            self._waiting[1].set_result(failure and failure.with_traceback(None))
        self._waiting = None
