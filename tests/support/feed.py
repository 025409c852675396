"""Filling a workspace with small pages, and a reader that keeps an index from the feed."""

import msgspec

from catalog.page import Page
from catalog.pages.entries import Arrival, Visit

NOON = 1_700_000_000


def url_of(number, sites=7):
    return f"http://site{number % sites}.test/{number}"


def store_pages(workspace, numbers, text="words", sites=7, at=NOON, **fields):
    pages = [Page(url_of(n, sites), f"Page {n}", f"{text} {n}", **fields) for n in numbers]
    workspace.catalog.settler.admit([Arrival.of(page, Visit(at)) for page in pages])


def remove_pages(workspace, numbers, sites=7):
    workspace.catalog.settler.admit([Arrival.without_page(url_of(n, sites), Visit(NOON, "http-410")) for n in numbers])


def records_of(workspace):
    return {record.url: msgspec.to_builtins(record) for record in workspace.catalog.records}


class Mirror:
    """Keeps serving its old records during a snapshot, and sweeps at the end."""

    def __init__(self):
        self.records, self.doubted, self.cursor, self.ops = {}, set(), None, []

    def apply(self, change, keep_cursor=True):
        self.ops.append(change.op)
        if change.op == "upsert":
            self.records[change.url] = msgspec.to_builtins(change.page)
            self.doubted.discard(change.url)
        elif change.op == "delete":
            self.records.pop(change.url, None)
        elif change.op == "reset":
            self.doubted = set(self.records)
        else:
            self.records = {url: record for url, record in self.records.items() if url not in self.doubted}
        if keep_cursor:
            self.cursor = change.cursor

    def read(self, feed, limit=None):
        self.ops = []
        for change in feed.changes(self.cursor):
            if len(self.ops) == limit:
                break
            self.apply(change)
        return self.ops
