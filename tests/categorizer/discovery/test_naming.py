import calendar

from msgspec.structs import replace

from categorizer.discovery import discover
from categorizer.discovery.naming import Namer
from categorizer.document import Document, LinkContext
from tests.support.subject_pages import SPORTS, known_pages, pages_on


def documents(subject, **options):
    return [page.document for page in pages_on(subject, 20, **options)]


def test_posts_full_of_archive_dates_are_named_for_their_subject():
    def dated(text, number):
        months = " ".join(f"{calendar.month_name[1 + (number + i) % 12]} {2001 + number % 7 + i}" for i in range(8))
        return f"Posted on Monday {number} March 2019\n{text}\nArchives {months}"

    [proposal] = discover(SPORTS, [*known_pages(), *pages_on("bees", 30, dress=dated, stopped=("hobbies",))]).proposals
    assert proposal.name == "Bees"
    offered = [phrase.lower() for phrase in (*proposal.alternatives, *proposal.terms)]
    assert "bee" not in offered
    assert not any(word in phrase for phrase in offered for word in ("march", "monday", "20"))


def test_a_name_in_use_nearby_is_passed_over():
    names = Namer(None).name(documents("bees"), documents("golf"), near=["Bee"]).names
    assert names
    assert "Bees" not in names


def test_what_links_say_of_pages_can_name_them():
    links = [[LinkContext("here", before=f"{word} is good on beekeeping, see")] for word in calendar.month_name]
    members = [replace(document, inbound=links[i % 13]) for i, document in enumerate(documents("odd"))]
    assert Namer(None).name(members, documents("golf"), []).names[0] == "Beekeeping"


def test_table_labels_are_no_names():
    members = documents(
        "orchids", dress=lambda text, n: f"Phylum Tracheophyta Phylum {n} Phylum Phylum Phylum\n{text}\n"
    )
    names, terms = Namer(None).name(members, documents("golf"), [])
    assert names[0] == "Orchid"
    assert "phylum" not in " ".join(terms).lower()


def test_pages_that_share_no_phrase_get_no_name():
    assert Namer(None).name([Document(text="alpha"), Document(text="beta")], [], []) == ([], [])
