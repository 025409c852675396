from collections import Counter
from secrets import token_hex

from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.urls import origin_of
from crawler.crawl import Crawl, CrawlSettings
from crawler.frontier.claims import Conduct, Ending, Offer, Task
from crawler.frontier.frontier import Frontier
from crawler.frontier.inspection import place_of, progress

PER_HOST = 2
urls = st.builds("http://h{}.test/{}".format, st.integers(0, 2), st.integers(0, 6))
workers = st.integers(0, 2)
steps = st.one_of(
    st.tuples(st.just("admit"), workers, st.lists(st.tuples(urls, st.integers(0, 4)), max_size=8)),
    st.tuples(st.just("claim"), workers, st.integers(1, 5)),
    st.tuples(st.sampled_from(["free", "finish", "finish-twice", "retry", "die"]), workers, st.none()),
)


def frontiers(store, count, **values):
    crawl = Crawl(token_hex(4), CrawlSettings(**{"delay": 0, "per_host": PER_HOST, **values}), 0, [], 0)
    return [Frontier(store, crawl, f"worker{n}") for n in range(count)]


def claim_pages(frontier, wanted):
    """Claims on pages, once robots.txt is out of the way."""
    frontier.survey()
    claims = frontier.claim(wanted)
    for claim in claims:
        if claim.task == Task.ROBOTS:
            frontier.keep_robots(claim, b"", 0, 3600)
    return [claim for claim in claims if claim.task != Task.ROBOTS]


def test_every_url_is_finished_once_at_its_least_depth_and_no_host_is_crowded(workspace):
    @settings(max_examples=30)
    @given(st.lists(steps, min_size=10, max_size=30))
    def check(script):
        team = frontiers(workspace.catalog.store, 3)
        held, downloading = [[], [], []], [[], [], []]
        least, fetched, expanded_at = {}, Counter(), {}

        def take(n, wanted):
            claims = claim_pages(team[n], wanted)
            held[n] += claims
            downloading[n] += [claim for claim in claims if claim.task == Task.FETCH]
            names = [claim.name for claims in held for claim in claims]
            assert len(names) == len(set(names))
            load = Counter(origin_of(claim.url) for claims in downloading for claim in claims)
            assert max(load.values(), default=0) <= PER_HOST

        def finish(n, times=1):
            for _ in range(times):
                team[n].finish((claim, Ending.DONE, "stored", 0) for claim in held[n])
            fetched.update(claim.url for claim in held[n] if claim.task == Task.FETCH)
            for claim in held[n]:
                expanded_at[claim.url] = min(claim.depth, expanded_at.get(claim.url, claim.depth))
            held[n], downloading[n] = [], []

        for action, n, argument in script:
            if action == "admit":
                team[n].admit(Offer(url, depth, depth) for url, depth in argument)
                for url, depth in argument:
                    least[url] = min(depth, least.get(url, depth))
            elif action == "claim":
                take(n, argument)
            elif action == "free":
                for claim in downloading[n]:
                    team[n].free(claim, Conduct.WELL)
                downloading[n] = []
            elif action == "retry":
                team[n].finish((claim, Ending.RETRY, "timeout", 0) for claim in held[n] if claim.task == Task.FETCH)
                held[n], downloading[n] = [claim for claim in held[n] if claim.task != Task.FETCH], []
            elif action == "die":
                team[n].abandon(crashed=True)
                held[n], downloading[n] = [], []
            else:
                finish(n, 1 + (action == "finish-twice"))

        for n in range(3):
            finish(n)
        for _ in range(12):
            take(0, 30)
            finish(0)
        assert fetched == Counter(least.keys())
        assert expanded_at == least
        left = progress(team[0])
        assert (left.fetched, left.queued, left.claimed) == (len(least), 0, 0)
        assert sum(outlook.taken for outlook in team[0].outlooks.values()) == len(least)

    check()


def test_a_host_is_served_best_priority_first(workspace):
    [frontier] = frontiers(workspace.catalog.store, 1)
    frontier.admit(
        Offer(f"http://a.test/{name}", 1, priority) for name, priority in [("x", 0.5), ("y", 0.9), ("z", 0.7)]
    )
    frontier.admit([Offer("http://a.test/y", 2, 0.1)])
    claim_pages(frontier, 1)
    assert [claim.url[-1] for claim in claim_pages(frontier, 5)] == ["y", "x"]


def test_a_deleted_frontier_leaves_only_what_is_known_of_hosts(workspace):
    store = workspace.catalog.store
    [frontier] = frontiers(store, 1)
    frontier.admit(Offer(f"http://a.test/{n}", 0, 0, "ht") for n in range(5))
    claim_pages(frontier, 1)
    first, second = claim_pages(frontier, 2)
    frontier.finish([(first, Ending.DONE, "stored", 0), (second, Ending.FAILED, "timeout", 0)])
    assert place_of(frontier, second.url).state == "failed"
    frontier.delete()
    assert list(store.scan(f"*{frontier.crawl.id}*")) == []


def test_workers_share_a_hosts_slots(workspace):
    first, second = team = frontiers(workspace.catalog.store, 2, per_host=8)
    first.workers = second.workers = 2
    first.admit(Offer(f"http://a.test/{n}", 1, 1.0, "") for n in range(20))
    claim_pages(first, 100)  # robots.txt
    assert [len(claim_pages(worker, 100)) for worker in (*team, first)] == [4, 4, 0]
