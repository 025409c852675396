"""Requests to a search server, tried again while it is busy or away."""

import logging
import random
import re
import time
from base64 import b64encode
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

import msgspec
import urllib3

from crawler.download.retry_after import retry_after
from taxonomy.errors import UserError
from taxonomy.text import one_line

logger = logging.getLogger(__name__)

DEFAULT_INDEX = "taxocrawl"
BUSY = frozenset({408, 429, 500, 502, 503, 504})
_FIRST_WAIT, _LONGEST_WAIT, _LONGEST_ASKED_WAIT = 0.25, 30, 300
_TIMEOUT = urllib3.Timeout(connect=10, read=90)  # the server itself waits a minute for a missing shard
# Narrower than what the servers allow, so that no name can stand for several indexes.
_INDEX_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,254}")


class SyncError(UserError):
    """The search server cannot be reached or used."""


class Reply(NamedTuple):
    status: int
    body: dict[str, Any]  # empty unless it is a JSON object


class Backoff:
    """Waits that double, with jitter, for up to `patience` seconds in all."""

    def __init__(self, patience: float) -> None:
        self._give_up_at, self._waits = time.monotonic() + patience, 0

    def wait(self, problem: str, asked: float = 0) -> None:
        if time.monotonic() >= self._give_up_at:
            raise SyncError(f"{problem}; run the same command again to go on")
        if not self._waits:
            logger.warning("Waiting, as %s", problem)
        own = min(_FIRST_WAIT * 2 ** min(self._waits, 10), _LONGEST_WAIT) * random.uniform(0.5, 1)
        time.sleep(max(own, min(asked, _LONGEST_ASKED_WAIT)))
        self._waits += 1


class Server:
    """`url` ends in the index's name. Only `address`, which has no credentials, is ever shown."""

    def __init__(self, url: str, api_key: str = "", ca_file: Path | None = None, patience: float = 120) -> None:
        self.patience, self._has_answered = patience, False
        self.address, headers = _parse(url)
        if api_key:
            if not re.fullmatch(r"[\w=+/-]+", api_key.strip(), re.ASCII):
                raise UserError("the API key is not in its encoded form")
            headers["authorization"] = f"ApiKey {api_key.strip()}"
        self._headers = headers
        self._pool = urllib3.PoolManager(ca_certs=ca_file and str(ca_file), timeout=_TIMEOUT, retries=False)

    def close(self) -> None:
        self._pool.clear()

    def request(self, method: str, path: str = "", body: Any = None, tolerate: tuple[int, ...] = ()) -> Reply:
        """`path` follows the index's address. A `body` of bytes is sent as JSON Lines."""
        content_type = "application/x-ndjson" if isinstance(body, bytes) else "application/json"
        data = body if body is None or isinstance(body, bytes) else msgspec.json.encode(body)
        headers, backoff = {**self._headers, "content-type": content_type}, Backoff(self.patience)
        while True:
            try:
                response = self._pool.request(method, self.address + path, body=data, headers=headers, redirect=False)
            except urllib3.exceptions.HTTPError as error:
                problem = f"{self.address} cannot be reached ({one_line(str(error.__cause__ or error))[:200]})"
                if not self._has_answered:
                    raise SyncError(problem) from None
                backoff.wait(problem)
                continue
            self._has_answered = True
            reply = Reply(response.status, _json_object(response.data))
            if reply.status in tolerate or (reply.status < 300 and reply.body):
                return reply
            if reply.status not in BUSY:
                raise self.refusal(reply)
            asked = retry_after(response.headers.get("Retry-After", ""), time.time())
            backoff.wait(self._describe(reply), asked or 0)

    def refusal(self, reply: Reply) -> SyncError:
        if reply.status == 401:
            return SyncError(f"{self.address} wants other credentials: user:password@ in the URL, or an API key")
        return SyncError(self._describe(reply) + ("" if reply.body else ", and not as a search server does"))

    def _describe(self, reply: Reply) -> str:
        return f"{self.address} answers {reply.status}" + (f" ({why})" if (why := reason(reply.body)) else "")


def reason(answer: dict[str, Any]) -> str:
    """The error that a reply, or an item of a bulk reply, names."""
    error = answer.get("error", "")
    return one_line(f"{error.get('type')}: {error.get('reason')}" if isinstance(error, dict) else str(error))[:300]


def _parse(url: str) -> tuple[str, dict[str, str]]:
    # No message repeats the URL: if it is malformed, any part of it may be a password.
    url = url.strip()
    try:
        parts = urlsplit(url if "://" in url else f"http://{url}")
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError
        if parts.query or parts.fragment or "@" in parts.path:
            raise ValueError
    except ValueError:
        raise UserError(
            "the URL is not like http://localhost:9200/INDEX; in a password, write / ? # as %2F %3F %23"
        ) from None
    prefix, _, index = parts.path.rstrip("/").rpartition("/")
    if index and not _INDEX_NAME.fullmatch(index):
        raise UserError("an index's name is of lower-case letters and digits, and after the first also . _ -")
    address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{prefix}/{index or DEFAULT_INDEX}"
    login = parts.username and f"{unquote(parts.username)}:{unquote(parts.password or '')}"
    return address, {"authorization": f"Basic {b64encode(login.encode()).decode()}"} if login else {}


def _json_object(data: bytes) -> dict[str, Any]:
    try:
        return msgspec.json.decode(data, type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeDecodeError):
        return {}
