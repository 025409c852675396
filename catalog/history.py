"""The numbers of pages and labels, sampled over time.

A sample is one field of a hash. The field's name holds its time and totals, so that a chart reads names alone, and
its value holds the count under each category.
"""

import time
from contextlib import suppress
from typing import NamedTuple

import msgspec
import zstandard

from catalog.keys import Key
from catalog.record import ALL, negative, under
from catalog.records import Records
from catalog.store import Store, StoreFull
from taxonomy.graph import ROOT

MOST_SAMPLES = 300
_LEAST_GAP = 5.0  # seconds
_COST_SHARE = 0.01  # of the time, at most, goes to sampling: counting a large taxonomy is slow
_UNDER = under("")


class Sample(NamedTuple):
    at: float
    pages: int
    labelled: int

    @property
    def field(self) -> str:
        return f"{self.at:.3f} {self.pages} {self.labelled}"


class History:
    def __init__(self, store: Store) -> None:
        self._store, self._key = store, store.meta(Key.HISTORY)
        self._due = 0.0

    def samples(self) -> list[Sample]:
        """Oldest first."""
        fields = (field.split() for field in self._store.call("HKEYS", self._key))
        return sorted(Sample(float(at), int(pages), int(labelled)) for at, pages, labelled in fields)

    def counts(self, sample: Sample) -> dict[str, int]:
        """The pages that were under each category that had any."""
        stored = self._store.call("HGET", self._key, sample.field)
        return msgspec.msgpack.decode(zstandard.decompress(stored)) if stored else {}

    def sample_if_due(self) -> bool:
        """For loops to call as often as they like. Tells whether it looked."""
        if is_due := time.monotonic() >= self._due:
            self.sample()
        return is_due

    def sample(self, at: float | None = None) -> None:
        """Note the present counts, unless they are the last sample's."""
        started = time.monotonic()
        sizes, samples = Records(self._store).counts(), self.samples()
        counts = {tag.removeprefix(_UNDER): size for tag, size in sizes.items() if size and tag.startswith(_UNDER)}
        now = Sample(time.time() if at is None else at, sizes[ALL], sizes[ALL] - sizes[negative(ROOT)])
        if not samples or samples[-1][1:] != now[1:] or self.counts(samples[-1]) != counts:
            with suppress(StoreFull):  # a chart is no reason to stop a crawl
                self._store.call("HSET", self._key, now.field, zstandard.compress(msgspec.msgpack.encode(counts)))
                if len(samples) >= MOST_SAMPLES:
                    self._store.call("HDEL", self._key, _least_missed([*samples, now]).field)
        self._due = time.monotonic() + max(_LEAST_GAP, (time.monotonic() - started) / _COST_SHARE)


def _least_missed(samples: list[Sample]) -> Sample:
    """The one that leaves the smallest gap for its age, so that the past thins out gradually."""
    end = samples[-1].at + 1
    inner = range(1, len(samples) - 1)
    return samples[min(inner, key=lambda n: (samples[n + 1].at - samples[n - 1].at) / (end - samples[n].at))]
