"""Generated pages on a few subjects, for the tests of discovery."""

import random
from itertools import product

from categorizer.discovery import FiledPage
from categorizer.document import Document
from taxonomy.graph import Category, Taxonomy

# The first words are on nearly every page of the subject, and the others on some.
SUBJECTS = {
    "golf": ("golf", "fairway putter birdie bunker caddie tee handicap green bogey wedge iron clubhouse"),
    "links": ("golf", "fairway putter birdie bunker caddie tee dunes gorse seaside wind burn rough"),
    "tennis": ("tennis", "racket baseline volley deuce backhand forehand umpire lob tiebreak net court ace"),
    "curling": ("curling", "stone broom skip sheet hammer button pebble bonspiel sweeper hack rink slider"),
    "rowing": ("rowing", "oar scull cox regatta stroke boathouse rigger blade sprint river bow crew"),
    "woods": ("Tiger Woods,golf", "masters augusta comeback major jacket sponsor trophy surgery fans birdie caddie"),
    "bees": ("bee,bees", "hive honey queen swarm drone comb nectar apiary smoker pollen wax brood"),
    "orchids": ("orchid", "bloom petal repot bark humidity greenhouse spike root cultivar leaf stem bud"),
    "bread": ("bread", "dough yeast flour knead loaf crust oven starter crumb rye gluten proof"),
    "cells": ("cell", "membrane organism tissue nucleus mitosis species microscope embryo gene organ"),
    "acids": ("acid", "titration solvent reagent flask alkali molar burette salt oxide ion"),
    "enzymes": ("enzyme", "substrate protein kinase catalysis peptide metabolism ligand folding inhibitor assay"),
}
EVERYDAY = "people year good time place home week news local work long great small open read find help day".split()  # noqa: SIM905
GLUE = ("the", "with a", "for the", "in the", "is a", "on", "to the")
ODD_WORDS = [
    "".join(parts) for parts in product(*[("ba", "do", "fi", "gu", "ko", "lu", "mi", "no", "pa", "zu")] * 3, "kmp")
]

SPORTS = Taxonomy(
    [
        Category("sports", "Sports"),
        Category("golf", "Golf", ("sports",), keywords=("fairway", "putter")),
        Category("tennis", "Tennis", ("sports",)),
        Category("hobbies", "Hobbies"),
        Category("bread", "Bread", ("hobbies",)),
    ]
)


def text_on(subject, seed, words=40):
    """A subject that is not in SUBJECTS gives a text like no other."""
    chance = random.Random(f"{subject} {seed}")
    names, terms = SUBJECTS.get(subject) or (chance.choice(ODD_WORDS), " ".join(chance.sample(ODD_WORDS, 12)))
    chosen = [*names.split(",") * 2, *chance.choices(terms.split(), k=words // 4)]
    chosen += [*chance.choices(EVERYDAY, k=words // 2), *chance.choices(ODD_WORDS, k=words // 4)]
    chance.shuffle(chosen)
    parts = [f"{chance.choice(GLUE)} {word}" for word in chosen]
    return " ".join(" ".join(["So", *parts[start : start + 6]]) + "." for start in range(0, len(parts), 6))


def pages_on(subject, count, *, label=None, stopped=("root",), every=0, start=0, site=None, dress=None, words=40):
    """Pages labelled `label`, or else negative examples of `stopped`. One in `every` is an example of `label`."""
    pages = []
    for number in range(start, start + count):
        host = site or f"{subject}{number}.test"
        text = text_on(subject, number, words)
        document = Document(f"http://{host}/{subject}/{number}", host, text=dress(text, number) if dress else text)
        labels = [(id_, 0.8) for id_ in ([label] if label else stopped) if id_ != "root"]
        example_of = frozenset([label]) if every and number % every == 0 else None
        pages.append(FiledPage(document, labels, labels, () if label else stopped, example_of))
    return pages


def known_pages(count=30, **options):
    """Pages for each leaf of SPORTS."""
    return [page for leaf in ("golf", "tennis", "bread") for page in pages_on(leaf, count, label=leaf, **options)]


def subjects_in(urls):
    return {url.split("/")[3] for url in urls}


def subjects_of(proposal):
    return subjects_in(proposal.pages)
