"""Choosing records by category, score, site, language and date."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from catalog.catalog import Catalog
from catalog.record import ALL, Record, under
from catalog.urls import host_of
from crawler.scope import is_within
from taxocrawl.workspace import typed_url
from taxonomy.errors import UserError

Test = Callable[[Record], bool]


@dataclass(frozen=True)
class Selection:
    """A record must pass every filter that is set. Within a filter, any of its values will do."""

    categories: Sequence[str] = ()  # ids, names or paths; each with its descendants
    min_score: float | None = None  # of some label, which is in those categories if any are given
    sites: Sequence[str] = ()  # each with its subdomains
    languages: Sequence[str] = ()
    fetched_since: str | datetime | None = None  # inclusive; UTC unless it names a zone
    fetched_before: str | datetime | None = None


def select(catalog: Catalog, selection: Selection, with_text: bool = True) -> Iterator[list[Record]]:
    """In batches. A bad filter is refused at the call."""
    records, taxonomy = catalog.records, catalog.versions.taxonomy()
    categories = list(dict.fromkeys(map(taxonomy.find, _values(selection.categories))))
    tests = list(_tests(selection, {id_ for top in categories for id_ in (top, *taxonomy.descendants(top))}))

    def batches() -> Iterator[list[Record]]:
        for n, index in enumerate(map(under, categories) if categories else [ALL]):
            wanted = [*tests, _outside(set(categories[:n]))] if n else tests
            for ids in records.ids(index):
                if wanted:  # texts are the bulk of the work, so only those of chosen records are read
                    pairs = zip(ids, records.load(ids, with_text=False), strict=True)
                    ids = [id_ for id_, record in pairs if record and all(test(record) for test in wanted)]
                if batch := [record for record in records.load(ids, with_text) if record]:
                    yield batch

    return batches()


def _tests(selection: Selection, categories: set[str]) -> Iterator[Test]:
    if (least := selection.min_score) is not None:
        if not 0 <= least <= 1:
            raise UserError(f"a score is from 0 to 1, not {least}")
        yield lambda record: any(
            label.score >= least and (not categories or label.id in categories) for label in record.labels
        )
    if hosts := frozenset(host_of(typed_url(site)) for site in _values(selection.sites)):
        yield lambda record: is_within(record.url, hosts)
    if languages := set(map(language_code, _values(selection.languages))):
        yield lambda record: record.language in languages
    if selection.fetched_since:
        since = _moment(selection.fetched_since)
        yield lambda record: datetime.fromisoformat(record.fetched_at) >= since
    if selection.fetched_before:
        before = _moment(selection.fetched_before)
        yield lambda record: datetime.fromisoformat(record.fetched_at) < before


def _outside(categories: set[str]) -> Test:
    return lambda record: categories.isdisjoint([*(label.id for label in record.labels), *record.ancestors])


def _values(given: Sequence[str]) -> Sequence[str]:
    return [given] if isinstance(given, str) else given


def language_code(text: str) -> str:
    match = re.fullmatch(r"([a-z]{2,3})(?:[-_]\w+)*", text.strip().lower())
    if not match:
        raise UserError(f"{text!r} is not a language code such as en or de")
    return match[1]


def _moment(given: str | datetime) -> datetime:
    try:
        moment = datetime.fromisoformat(str(given).strip())
    except ValueError:
        raise UserError(f"{given!r} is not a date such as 2026-03-31 or 2026-03-31T12:00Z") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
