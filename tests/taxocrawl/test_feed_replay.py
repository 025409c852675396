"""Whatever is done to a workspace, and wherever its reader is killed, the feed leads to the records of an export."""

import random
from collections import Counter
from contextlib import suppress
from itertools import islice

import pytest

from catalog.feed import Feed
from catalog.keys import Key
from catalog.page import Page
from categorizer.discovery import Proposal
from taxocrawl import edits
from taxocrawl.operations.curating import apply, undo
from taxocrawl.operations.hosts import block, forget
from taxocrawl.operations.training import train
from taxonomy.errors import UserError
from tests.support.feed import Mirror
from tests.support.prose import SUBJECTS, article
from tests.support.shelf import failed, fetched, page, publish_taxonomy
from tests.support.web import WebServer, redirect

HOSTS = [f"site{n}.test" for n in range(4)]
URLS = [f"http://{host}/{n}" for host in HOSTS for n in range(6)]


class World:
    """Each of `STEPS` does something at random."""

    STEPS = ("crawl", "recrawl", "edit", "approve", "pin", "retrain", "forget", "undo", "trim")

    def __init__(self, workspace, chance):
        self.workspace, self.catalog, self.chance = workspace, workspace.catalog, chance

    def crawl(self):
        self.visit(self.chance.sample(URLS, 12))

    def recrawl(self):
        self.visit([record.url for record in self.catalog.records])

    def visit(self, urls):
        """What a worker does with its downloads. Sometimes it dies before they are labelled."""
        chance, arrivals = self.chance, []
        for url in urls:
            subject, links = chance.choice(list(SUBJECTS)), chance.sample(URLS, 3)
            kinds = {
                "new": fetched(page(url, subject, links)),
                "duplicate": fetched(page(url, "golf", seed="copied")),
                "moved": fetched(Page(url, redirect=chance.choice([other for other in URLS if other != url]))),
                "failed": failed(url, chance.choice(["http-404", "http-410", "http-503", "not-modified"])),
            }
            arrivals += chance.choices(list(kinds.values()), [10, 1, 1, 3])
        self.catalog.settler.admit(arrivals, label=chance.random() < 0.8)

    def edit(self):
        one, other, name = self.category(), self.category(), self.name()
        choices = [edits.Add("", name, (one,), keywords=("flour",)), edits.Rename(one, name), edits.Move(one, (other,))]
        self.apply(*choices, edits.AddParent(one, other), edits.Merge(one, other), edits.Retire(one))

    def approve(self):
        proposal = Proposal(id=self.name(), kind="new", name=self.name(), terms=("yeast",), pages=self.stored(4))
        self.catalog.proposals.put(proposal)
        self.apply(edits.Approve(proposal.id))

    def pin(self):
        for url in self.stored(2):
            category = self.category()
            self.apply(edits.Pin(url, category), edits.Forbid(url, category), edits.Answer(url, (category,)))

    def retrain(self):
        train(self.workspace, force=True)

    def forget(self):
        host = self.chance.choice(HOSTS)
        forget(self.workspace, host)
        block(self.workspace, host, False)

    def undo(self):
        undo(self.workspace)

    def trim(self):
        store = self.catalog.store
        store.send([("XTRIM", key, "MAXLEN", 3) for key in store.scan(f"*:{Key.FEED}")])

    def apply(self, *choices):
        apply(self.workspace, self.chance.choice(choices), settle=self.chance.random() < 0.8)

    def category(self):
        return self.chance.choice(self.catalog.versions.taxonomy().ids or ["none"])

    def stored(self, count):
        urls = sorted(record.url for record in self.catalog.records)
        return tuple(self.chance.sample(urls, min(count, len(urls))))

    def name(self):
        return f"topic{self.chance.randrange(10**6)}"


class CrawledWorld(World):
    """Visits pages with the real commands, through a proxy that serves them."""

    def __init__(self, workspace, chance, cli, web):
        super().__init__(workspace, chance)
        self.cli, self.web = cli, web

    def crawl(self):
        self.change_sites()
        self.cli("crawl", *URLS[::2], "--proxy", self.web.url, "--delay", 0, "--restart")

    def recrawl(self):
        self.change_sites()
        self.cli("recrawl")

    def change_sites(self):
        chance = self.chance
        for url in chance.sample(URLS, 18):
            text = article(chance.choice(list(SUBJECTS)), chance.random(), chance.sample(URLS, 3))
            [self.web.routes[url]] = chance.choices([text, 410, redirect(chance.choice(URLS))], [5, 1, 1])


def read_until_killed(mirror, feed, chance):
    """The last changes that it applies may be ahead of the cursor that it saved."""
    changes = (change for batch in feed.batches(mirror.cursor, size=chance.randint(1, 9)) for change in batch)
    for change in islice(changes, chance.randrange(20)):
        mirror.apply(change, keep_cursor=chance.random() < 0.5)


def check_replay(world, cli, steps):
    feed, chance, done = Feed(world.catalog.store), world.chance, Counter()
    steady, rare = Mirror(), Mirror()
    for step in steps:
        with suppress(UserError):  # such as a move that would make a cycle
            getattr(world, step)()
            done[step] += 1
        read_until_killed(steady, feed, chance)
        if chance.random() < 0.3:
            read_until_killed(rare, feed, chance)
        if chance.random() < 0.3:
            exported = cli.records()
            steady.read(feed)
            assert steady.records == exported
    exported = cli.records()
    for mirror in (steady, rare, Mirror()):
        mirror.read(feed)
        assert mirror.records == exported
    assert exported
    return done


@pytest.mark.parametrize("seed", range(6))
def test_replaying_the_feed_gives_an_export(cli, workspace, seed):
    publish_taxonomy(workspace)
    chance = random.Random(seed)
    steps = chance.sample([*World.STEPS, "crawl", "edit", "pin"], counts=[2] * 12, k=24)
    done = check_replay(World(workspace, chance), cli, ["crawl", *steps, "crawl"])
    assert done.keys() >= {"crawl", "recrawl", "edit", "approve", "pin", "retrain", "forget"}


def test_so_it_does_with_real_crawls(cli, workspace):
    publish_taxonomy(workspace)
    steps = ["crawl", "pin", "approve", "edit", "edit", "retrain", "recrawl", "forget", "pin"]
    with WebServer() as web:
        assert check_replay(CrawledWorld(workspace, random.Random(0), cli, web), cli, steps).keys() == set(steps)
