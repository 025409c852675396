"""The named tokens that open the curator's app. Only their digests are stored."""

import re
import time
from hashlib import sha256
from secrets import compare_digest, token_urlsafe

import msgspec

from catalog.keys import Key
from catalog.store import Store
from taxonomy.errors import UserError
from taxonomy.text import did_you_mean, one_line, quoted

MOST_TOKENS = 1000
_NAME = re.compile(r"\w[\w .@'-]{0,63}")


class Token(msgspec.Struct, frozen=True):
    name: str  # the author of its changes in the log
    read_only: bool
    created_at: float
    digest: str

    def opens_with(self, secret: str) -> bool:
        return compare_digest(self.digest, _digest(secret))


def new_token(name: str, read_only: bool) -> tuple[Token, str]:
    """A token and its secret."""
    secret = token_urlsafe(32)
    return Token(name, read_only, time.time(), _digest(secret)), secret


class Tokens:
    def __init__(self, store: Store) -> None:
        self._store, self._key = store, store.meta(Key.TOKENS)

    def all(self) -> list[Token]:
        stored = self._store.call("HVALS", self._key)
        return sorted((msgspec.json.decode(data, type=Token) for data in stored), key=lambda token: token.name)

    def find(self, secret: str) -> Token | None:
        return next((token for token in self.all() if token.opens_with(secret)), None)

    def add(self, name: str, read_only: bool = False) -> str:
        """Returns the secret, which cannot be had again."""
        if not _NAME.fullmatch(name := one_line(name)):
            raise UserError(f"{quoted(name)} is no name for a token; use up to 64 letters, digits, spaces and .@'-_")
        if self._store.call("HLEN", self._key) >= MOST_TOKENS:
            raise UserError(f"there are {MOST_TOKENS:,} tokens already; revoke some")
        token, secret = new_token(name, read_only)
        self._store.call("HSETNX", self._key, name, msgspec.json.encode(token))
        if not self.find(secret):
            raise UserError(f"there is a token named {quoted(name)} already; revoke it first")
        return secret

    def revoke(self, name: str) -> None:
        if not self._store.call("HDEL", self._key, name := one_line(name)):
            hint = did_you_mean(name, [token.name for token in self.all()])
            raise UserError(f"there is no token named {quoted(name)}{hint}")


def _digest(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()
