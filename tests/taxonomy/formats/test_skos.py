import pytest
from rdflib import SKOS, Graph, URIRef

from taxonomy.errors import UserError
from taxonomy.formats import parse_taxonomy, write_taxonomy
from tests.support.taxonomies import parents_of

PREFIXES = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n@prefix : <http://v.test/> .\n"
MIXED = (
    PREFIXES
    + """
:scheme a skos:ConceptScheme ; skos:prefLabel "All" ; skos:hasTopConcept :a .
:a a skos:Concept ; skos:prefLabel "Untagged" ; skos:narrower :b, :No_label .
:b a skos:Concept ; skos:prefLabel "Couleur"@fr, "Colour"@en-GB ; skos:altLabel "Hue"@en, "Teinte"@fr .
:c a skos:Concept ; skos:prefLabel "Fromage"@fr ; skos:altLabel "Brie"@fr ; skos:broader :b, :a .
:No_label a skos:Concept ; skos:broader :a .
"""
)


def test_labels_in_any_language_or_none_and_edges_from_either_end():
    taxonomy = parse_taxonomy(MIXED, "turtle", "f")
    assert {c.id: (c.name, c.keywords) for c in taxonomy} == {
        "a": ("Untagged", ()),
        "b": ("Colour", ("Hue",)),
        "c": ("Fromage", ("Brie",)),
        "No_label": ("No label", ()),
    }
    assert parents_of(taxonomy) == {"a": "", "b": "a", "c": "b a", "No_label": "a"}


@pytest.mark.parametrize(("format", "rdflib_format"), [("turtle", "turtle"), ("rdfxml", "xml")])
def test_export_keeps_uris_and_parents_for_us_and_for_other_readers(format, rdflib_format):
    taxonomy = parse_taxonomy(MIXED, "turtle", "f")
    text = write_taxonomy(taxonomy, format)
    assert parse_taxonomy(text, format, "f") == taxonomy
    broader = Graph().parse(data=text, format=rdflib_format).objects(URIRef("http://v.test/c"), SKOS.broader)
    assert set(map(str, broader)) == {"http://v.test/a", "http://v.test/b"}


def test_uris_that_end_alike_are_two_categories():
    text = PREFIXES + "<http://v.test/zoo/python> a skos:Concept . <http://v.test/code/python> a skos:Concept ."
    assert [category.name for category in parse_taxonomy(text, "turtle", "f")] == ["python", "python"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (":x a skos:Concept .\n\n:a skos:broader :b .\n:b skos:broader :a .", "f:5: .*cycle"),
        (":a a skos:Concept .\n\n\n:b skos:broader :typo .", "f:6: .*unknown parent, 'http://v.test/typo'"),
        (":a a skos:Concept .\n:b a nowhere:Concept .", "f:4: not valid Turtle: .*nowhere"),
        pytest.param(':a :b "' + "\\n" * 200_000 + '" .', "f:3: .*not closed within", id="long"),
        pytest.param(":a :b " + "[ :b " * 5000, "nested too deeply", id="deep"),
    ],
)
def test_faults_name_their_line(text, message):
    with pytest.raises(UserError, match=message):
        parse_taxonomy(PREFIXES + text, "turtle", "f")


@pytest.mark.parametrize("entity", ['"text"', 'SYSTEM "{file}"'])
def test_entities_are_not_expanded(tmp_path, entity):
    (tmp_path / "other.txt").write_text("text")
    text = f"""<!DOCTYPE r [<!ENTITY e {entity.format(file=(tmp_path / "other.txt").as_uri())}>]>
    <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="{SKOS}">
    <s:Concept rdf:about="http://v.test/a"><s:prefLabel>&e;</s:prefLabel></s:Concept></rdf:RDF>"""
    with pytest.raises(UserError, match="f:1: XML entities are not read"):
        parse_taxonomy(text, "rdfxml", "f")
