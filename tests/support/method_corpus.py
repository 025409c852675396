"""A small world that every method can learn: clear subjects, with text and inbound links."""

import random

import msgspec

from categorizer.document import Document, LinkContext
from categorizer.model import Corpus, Example
from taxonomy.graph import Category, Taxonomy

SUBJECTS = {
    "hockey": "hockey puck rink goalie stick faceoff penalty overtime",
    "tennis": "tennis racket serve volley baseline deuce umpire backhand",
    "skiing": "skiing slalom slope powder piste chairlift mogul downhill",
    "baking": "baking flour oven dough yeast crust knead sourdough",
    "chess": "chess bishop rook pawn gambit checkmate endgame castling",  # not in TAXONOMY, for tests to add
    "tax": "tax invoice refund audit payroll deduction ledger receipt",  # "none of these"
    "sailing": "sailing mast keel rudder spinnaker harbour anchor regatta",  # never seen in training
}
FILLER = ["today", "people", "page", "report", "local", "great", "weekly", "notes", "guide", "story", "welcome", "list"]
LEARNED = ("hockey", "tennis", "skiing", "baking")
TAXONOMY = Taxonomy(
    [
        Category("sports", "Sports"),
        Category("winter", "Winter"),
        Category("hockey", "Hockey", ("sports", "winter")),
        Category("tennis", "Tennis", ("sports",)),
        Category("skiing", "Skiing", ("winter",)),
        Category("baking", "Baking"),
        Category("curling", "Curling", ("winter",)),  # has no examples
    ]
)


def page(number, *subjects):
    """The same page for the same arguments."""
    draw = random.Random(f"{number} {subjects}")

    def some(subject, count):
        chosen = [*draw.sample(SUBJECTS[subject].split(), count), *draw.sample(FILLER, 2)]
        return " ".join(draw.sample(chosen, len(chosen)))

    links = [LinkContext(some(s, 2), some(s, 2), some(s, 4), some(s, 3)) for s in subjects for _ in range(3)]
    return Document(
        url=f"http://{'-'.join(subjects)}-{number}.test/",
        site=f"{'-'.join(subjects)}-{number}.test",
        title=" ".join(subjects),
        text="\n".join(some(subject, 7) for subject in subjects for _ in range(3)),
        inbound=links,
    )


def corpus(subjects=LEARNED):
    examples = [Example(page(i, subject), frozenset({subject})) for subject in subjects for i in range(16)]
    examples += [Example(page(i, "hockey", "baking"), frozenset({"hockey", "baking"})) for i in range(4)]
    examples += [Example(page(i, "tax"), frozenset()) for i in range(16)]
    return Corpus(examples, [page(i, subject) for subject in subjects for i in range(50, 54)])


def examples(**texts):
    """A corpus from each category's texts, with `|` between pages."""
    return Corpus(
        [
            Example(Document(f"http://{category}.test/{i}", text=text), frozenset({category}))
            for category in texts
            for i, text in enumerate(texts[category].split("|"))
        ]
    )


def flat(*ids):
    return Taxonomy(Category(id_, id_) for id_ in ids)


def edited(taxonomy, id_, **changes):
    return Taxonomy(msgspec.structs.replace(c, **changes) if c.id == id_ else c for c in taxonomy)
