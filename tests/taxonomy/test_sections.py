from hypothesis import given
from hypothesis import strategies as st

from taxonomy.edits import Merge, Move, Rename, Retire
from taxonomy.sections import from_sections
from tests.support.taxonomies import parents_of, sciences

SHOPS = [("Sport", "Shops"), ("Computing", "Shops")]
paths = st.lists(st.sampled_from(["A", "a", "B", "C", "C--", "★"]), min_size=1, max_size=3).map(tuple)


def test_one_name_under_two_parents_is_two_categories():
    taxonomy, ids = from_sections(SHOPS)
    assert [ids[path] for path in SHOPS] == ["sport.shops", "computing.shops"]
    assert len(taxonomy) == 4


def test_a_cross_listed_section_has_two_parents():
    taxonomy, _ = from_sections(SHOPS, [(("Computing",), ("Sport", "Shops")), (("Sport",), ("Sport", "Shops"))])
    assert taxonomy["sport.shops"].parents == ("sport", "computing")


def test_sections_join_the_categories_of_the_same_name():
    taxonomy, _ = from_sections([("SCIENCE", "Chemistry", "Acids")], base=sciences())
    assert parents_of(taxonomy) == parents_of(sciences()) | {"science.chemistry.acids": "chemistry"}


def test_learning_again_respects_what_a_curator_did():
    sections = [("Sport", name) for name in ("Golf", "Polo", "Judo", "Misc")]
    taxonomy, _ = from_sections(sections)
    for edit in Rename("sport.golf", "Links"), Move("sport.golf", ()), Merge("sport.polo", "sport.judo"):
        taxonomy = edit.apply(taxonomy)
    taxonomy = Retire("sport.misc").apply(taxonomy)
    again, ids = from_sections(sections, base=taxonomy)
    assert again == taxonomy
    assert [ids[path] for path in sections] == ["sport.golf", "sport.judo", "sport.judo", "sport"]


@given(st.lists(paths, max_size=8), st.lists(st.tuples(paths, paths), max_size=3))
def test_the_result_depends_neither_on_order_nor_on_repetition(sections, links):
    taxonomy, ids = from_sections(sections, links)
    assert all(taxonomy[id_].name.lower() == path[-1].lower() for path, id_ in ids.items())
    assert from_sections(sections[::-1], links[::-1]) == (taxonomy, ids)
    assert from_sections(sections, links, taxonomy) == (taxonomy, ids)
