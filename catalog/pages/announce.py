"""Telling the rest of the store about changed entries: their links' targets, their aliases' records, their watchers."""

from collections.abc import Sequence

from catalog.keys import Key, page_id, split_ids
from catalog.pages.entries import mark
from catalog.pages.inbound import missing_from_sample, record_links, withdraw_links
from catalog.pages.lease import Leased
from catalog.store import Command, Store


def announce(store: Store, entries: Sequence[Leased]) -> None:
    """Each step can be repeated, and an entry stays marked until all of them are done."""
    sources, withdrawn, to_mark = [], [], set()
    intents: list[Command] = []
    alias_changes: list[Command] = []
    for entry in entries:
        if entry.new_same_as:
            to_mark.add(page_id(entry.new_same_as))  # whatever marked an alias concerns its record
        listed_by = {entry.same_as, *entry.moving} - {""}
        if entry.moving or entry.new_same_as != entry.same_as:
            moving = "\n".join(sorted({*listed_by, entry.new_same_as}))
            intents.append(("HSET", store.page_key(Key.PAGE, entry.id), "moving", moving))
        elif not entry.changed:
            continue
        to_mark.update(entry.watchers)
        for url in listed_by - {entry.new_same_as}:
            alias_changes.append(("SREM", store.page_key(Key.ALIASES, page_id(url)), entry.url))
            to_mark.add(page_id(url))
        if entry.new_same_as:
            alias_changes.append(("SADD", store.page_key(Key.ALIASES, page_id(entry.new_same_as)), entry.url))

        page = entry.page_with_links()
        targets = [page_id(link.url) for link in page.links if link.follow] if page else []
        entry.new_targets = b"".join(targets)
        if entry.new_same_as:
            targets = []  # a duplicate's links would count one page twice
        elif page:
            sources.append((entry.id, page))
        if entry.new_same_as or entry.new_targets != entry.targets:
            withdrawn += [(target, entry.id) for target in set(split_ids(entry.targets)).difference(targets)]

    store.send(intents)  # first, so that whoever settles the entry next can undo what follows
    withdraw_links(store, withdrawn)
    record_links(store, sources)
    store.send(alias_changes)
    mark(store, to_mark)
    for entry in entries:
        if entry.attached.inbound.has_gaps:
            missing = missing_from_sample(store, entry.id)
            mark(store, missing, "changed")
            entry.sample_is_whole = not missing
