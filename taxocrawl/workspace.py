"""An open workspace: its catalog, and who is using it. Every operation takes one."""

import getpass
import logging
import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from catalog.catalog import Catalog, Location
from catalog.keys import PageId
from catalog.urls import normalize
from taxonomy.errors import UserError

if TYPE_CHECKING:
    from categorizer.encoder import Encoder

logger = logging.getLogger(__name__)
NO_ENCODER = "none"
_WORTH_A_SAMPLE = 20  # relabelled pages; a single pin should not wait for every category to be counted
Progress = Callable[[str], None]  # where a long operation tells how far it is


class Workspace:
    """`encoder` is a model's name on Hugging Face, a folder, or "none"; empty means the default."""

    def __init__(
        self, location: Location, author: str = "", encoder: str = "", progress: Progress | None = None
    ) -> None:
        self.catalog = Catalog(location)
        self.author = author or getpass.getuser()
        self.progress = progress or (lambda message: None)
        self.encoder_source = encoder or os.environ.get("TAXOCRAWL_ENCODER", "")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.catalog.close()

    @property
    def cache_folder(self) -> Path:
        """For what can be computed again."""
        return Path(os.environ.get("TAXOCRAWL_CACHE") or self.catalog.location.folder / "cache")

    @cached_property
    def encoder(self) -> "Encoder | None":
        """None if the default cannot be had. One that the user chose must load."""
        from categorizer.encoder import DEFAULT_ENCODER, EncoderUnavailable, load_encoder

        if self.encoder_source == NO_ENCODER:
            return None
        try:
            return load_encoder(self.encoder_source or DEFAULT_ENCODER, self.cache_folder)
        except EncoderUnavailable as error:
            if self.encoder_source:
                raise
            logger.warning("Going on with words alone: %s", error)
            return None

    def settle(self) -> int:
        """Bring every marked page's record up to date."""
        from catalog.pages.crew import Crew

        def report(done: int, left: int) -> None:
            self.progress(f"Labelling: {done:,} done, {left:,} left")
            if left:
                self.catalog.history.sample_if_due()

        self.catalog.versions.mark_outdated()
        with Crew(self.catalog.settler) as crew:
            shared = crew.settle_most(report)
        settled = shared + self.catalog.settler.settle_all(lambda done, left: report(shared + done, left))
        if settled >= _WORTH_A_SAMPLE:
            self.catalog.history.sample()
        return settled

    def record_id(self, url: str) -> PageId:
        """The record that a typed URL or alias stands for."""
        [id_] = self.catalog.records.resolve([typed_url(url)])
        if id_ is None:
            raise UserError(f"{url} is not a stored page; `taxocrawl why` tells what became of it")
        return id_


def typed_url(text: str) -> str:
    """A URL as a person gave it, normalized."""
    text = text.strip()
    url = normalize(text if "://" in text else f"http://{text}")
    if url is None:
        raise UserError(f"{text[:200]!r} is not an http or https URL")
    return url
