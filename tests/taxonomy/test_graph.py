import pytest

from taxonomy.errors import UserError
from taxonomy.graph import MAX_DEPTH, Category, GraphError, Taxonomy
from taxonomy.ids import new_id, slug
from taxonomy.starter import starter_taxonomy
from tests.support.taxonomies import sciences, taxonomy_of

PYTHONS = Taxonomy(
    [
        Category("animals", "Animals"),
        Category("computing", "Computing"),
        Category("snake", "Python", ("animals",)),
        Category("language", "Python", ("computing",)),
        Category("tcp", "TCP/IP", ("computing",)),
    ],
    {"serpent": "boa", "boa": "snake", "fax": None},
)


def test_a_category_with_two_parents_has_two_paths_and_counts_once():
    taxonomy = sciences()
    assert [path[1] for path in taxonomy.paths("biochemistry")] == ["biology", "chemistry"]
    assert taxonomy.descendants("science") == {"biology", "chemistry", "biochemistry", "enzymes"}


@pytest.mark.parametrize(
    ("text", "id_"),
    [
        ("snake", "snake"),
        ("serpent", "snake"),
        (" COMPUTING ", "computing"),
        ("tcp/ip", "tcp"),
        ("Computing > TCP/IP", "tcp"),
        ("/animals/python/", "snake"),
    ],
)
def test_find(text, id_):
    assert PYTHONS.find(text) == id_


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("python", r"fits 2 categories.*snake \(Animals > Python\)"),
        ("Computng", "did you mean 'Computing'"),
        ("fax", "retired"),
        ("Animals/TCP", "no category"),
        ("", "no category"),
    ],
)
def test_find_says_why_it_cannot(text, message):
    with pytest.raises(UserError, match=message):
        PYTHONS.find(text)


@pytest.mark.parametrize(
    ("retired", "message"), [({"b": "c", "c": "b"}, "loop"), ({"b": "x"}, "unknown"), ({"a": None}, "never reused")]
)
def test_bad_forwards_are_refused(retired, message):
    with pytest.raises(GraphError, match=message):
        Taxonomy([Category("a", "A")], retired)


def test_a_dense_graph_is_refused_before_its_paths_are_listed():
    ladder = {f"{side}{n}": f"a{n - 1} b{n - 1}" if n else "" for n in range(30) for side in "ab"}
    with pytest.raises(GraphError, match="paths lead to"):
        taxonomy_of(**ladder)


def test_depth_is_limited():
    chain = {f"c{n}": f"c{n - 1}" if n else "" for n in range(MAX_DEPTH)}
    assert len(taxonomy_of(**chain)) == MAX_DEPTH
    with pytest.raises(GraphError, match="levels deep"):
        taxonomy_of(**chain, last=f"c{MAX_DEPTH - 1}")


def test_slugs():
    names = ["Café & Bar", "C", "C#", "C++", "हिन्दी", "Root", "!"]
    expected = ["cafe-and-bar", "c", "c-sharp", "c-plus-plus", "हिन्दी", "root-category", "category"]
    assert list(map(slug, names)) == expected


def test_a_new_id_was_never_used():
    assert [new_id(PYTHONS, name) for name in ("Snake", "Fax", "Frogs")] == ["snake-2", "fax-2", "frogs"]


def test_the_starter_taxonomy_can_label_without_training():
    taxonomy = starter_taxonomy()
    assert 140 <= len(taxonomy) <= 160
    assert all(category.description and 8 <= len(category.keywords) <= 15 for category in taxonomy)
    assert max(len(path) for id_ in taxonomy.ids for path in taxonomy.paths(id_)) == 3
    assert sum(len(category.parents) > 1 for category in taxonomy) >= 10
    assert all(taxonomy.find(category.name) == category.id for category in taxonomy)
