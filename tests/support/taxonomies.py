"""Taxonomies for tests: a small one by name, and any one by chance."""

from hypothesis import strategies as st

from taxonomy.graph import Category, Taxonomy
from taxonomy.text import one_line


def taxonomy_of(**parents):
    """`taxonomy_of(sports="", golf="sports")`: each id with its parents. A name is its id in title case."""
    return Taxonomy(Category(id_, id_.title(), tuple(above.split())) for id_, above in parents.items())


def sciences():
    return taxonomy_of(
        science="", biology="science", chemistry="science", biochemistry="biology chemistry", enzymes="biochemistry"
    )


def parents_of(taxonomy):
    return {category.id: " ".join(category.parents) for category in taxonomy}


_AWKWARD = [
    "no",
    "null",
    "~",
    "2024",
    "1e3",
    "=1+1",
    "'=x",
    "-1",
    "@a",
    "a|b",
    "a;b",
    "a, b",
    '["x"]',
    "# c",
    '"',
    "\\",
]
words = (st.sampled_from(_AWKWARD) | st.text(max_size=8)).map(one_line).filter(lambda word: word not in ("", "root"))


@st.composite
def taxonomies(draw):
    ids = draw(st.lists(words, min_size=1, max_size=8, unique=True))
    live = draw(st.integers(1, len(ids)))
    categories = [
        Category(
            id_,
            draw(words),
            tuple(draw(st.lists(st.sampled_from(ids[:at]), max_size=2, unique=True))) if at else (),
            draw(st.just("") | words),
            tuple(draw(st.lists(words, max_size=3, unique=True))),
            draw(st.sampled_from(["", f"https://vocabulary.test/c?n={at}&v=1", f"http://v.test/../{at}?"])),
            draw(st.none() | st.floats(0, 1)),
            draw(st.dictionaries(words, st.floats(-1, 1), max_size=2)),
        )
        for at, id_ in enumerate(ids[:live])
    ]
    return Taxonomy(categories, {ids[at]: draw(st.sampled_from([None, *ids[:at]])) for at in range(live, len(ids))})
