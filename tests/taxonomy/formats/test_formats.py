import csv
import io
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings

from taxonomy.errors import UserError
from taxonomy.formats import EXPORT_FORMATS, format_of, parse_taxonomy, read_taxonomy, write_taxonomy
from taxonomy.graph import Category, Taxonomy
from tests.support.taxonomies import parents_of, sciences, taxonomies


def named_paths(taxonomy):
    return {"/".join(taxonomy[i].name for i in path) for id_ in taxonomy.ids for path in taxonomy.paths(id_)}


@settings(max_examples=60)
@given(taxonomies())
def test_every_field_survives_every_format(taxonomy):
    for format in EXPORT_FORMATS:
        assert parse_taxonomy(write_taxonomy(taxonomy, format), format, "f") == taxonomy, format


@pytest.mark.parametrize(("file", "size", "shared"), [("iab-content-3.1.tsv", 704, 0), ("physh.ttl", 3925, 397)])
def test_published_taxonomies_load_whole_and_survive_round_trips(shared_data, file, size, shared):
    taxonomy = read_taxonomy(shared_data / "formats/taxonomies" / file)
    assert (len(taxonomy), sum(len(category.parents) > 1 for category in taxonomy)) == (size, shared)
    for format in EXPORT_FORMATS:
        assert parse_taxonomy(write_taxonomy(taxonomy, format), format, "f") == taxonomy


def test_symbolic_links_of_the_open_directory_are_second_parents(shared_data):
    taxonomy = read_taxonomy(shared_data / "formats/dmoz-rdf/structure_sample.rdf.u8")
    assert taxonomy[taxonomy.find("Typography")].parents == ("arts.graphic-design", "arts")
    assert taxonomy["arts"].description.startswith("The ODP Arts category")


def test_a_symbolic_link_that_would_make_a_cycle_is_left_out():
    dump = """<RDF xmlns:r="http://www.w3.org/TR/RDF/"><Topic r:id="Top/A/B_C"><symbolic r:resource="Up:Top/A"/>
    <symbolic1 r:resource="E:Top/D/E"/></Topic></RDF>"""
    assert named_paths(parse_taxonomy(dump, "odp", "f")) == {"A", "A/B C", "A/B C/E", "D", "D/E"}


@pytest.mark.parametrize("format", EXPORT_FORMATS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_content_tells_the_format_however_windows_saved_it(tmp_path, format, encoding):
    taxonomy = Taxonomy([Category("books", "Bücher – neu"), *sciences()])
    (tmp_path / "file.txt").write_text(write_taxonomy(taxonomy, format), encoding, newline="\r\n")
    assert read_taxonomy(tmp_path / "file.txt") == taxonomy


def test_format_of_a_file_that_is_yet_to_be_written():
    assert [format_of(name) for name in ("a.TTL", "a.csv", "a.rdf", "a")] == ["turtle", "csv", "rdfxml", "yaml"]


def test_naming_the_formats_loads_no_parser():
    code = "import sys, taxonomy.formats; print({'rdflib', 'yaml', 'bs4', 'lxml'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_yaml_as_people_type_it():
    text = """categories:
    - {id: no, name: Norway}
    - id: 2024
      Parents: no
      keywords: fjord, oil
      description:
    - name: Ice hockey
      parents: &both [no, 2024]
      children: [Goalies]
    - {id: null, parents: *both, threshold: 40%}
    """.replace("\n    ", "\n")
    taxonomy = parse_taxonomy(text, "yaml", "f")
    expected = {"no": "", "2024": "no", "ice-hockey": "no 2024", "goalies": "ice-hockey", "null": "no 2024"}
    assert parents_of(taxonomy) == expected
    assert (taxonomy["2024"].keywords, taxonomy["null"].threshold) == (("fjord", "oil"), 0.4)


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 9}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        ("yaml", "- id: x\n- {id: a, parents: b}\n- {id: b, parents: a}", "f:2: .*cycle: a > b > a"),
        ("yaml", "- id: sports\n- {id: b, parents: sport}", "f:2: .*unknown parent.*did you mean 'sports'"),
        ("yaml", "- id: a\n- id: b\n- id: a", "f:3: .*twice, first on line 1"),
        ("yaml", "- id: a\n  parent: b", "f:2: unknown key 'parent'.*did you mean 'parents'"),
        ("yaml", "- id: a\n  name: A\n  id: b", "f:3: 'id' is given twice"),
        ("yaml", "- id: a\n  name: A: B", "f:2: not valid YAML"),
        ("yaml", "- {id: a, threshold: .nan}", "f:1: '.nan' is not a number"),
        ("yaml", "- {id: a, threshold: nan}", "f:1: .*not from 0 to 1"),
        ("yaml", "- {id: a, terms: {x: 2}}", "f:1: .*from -1 to 1"),
        ("yaml", "- id: root", "f:1: .*reserved"),
        ("yaml", "categories: [a]\nretired: {b: c, c: b}", "f:2: .*loop"),
        ("yaml", "# nothing", "f holds no categories"),
        ("yaml", BOMB, "aliases repeat"),
        ("yaml", "- &a {id: a, children: [*a]}", "aliases repeat"),
        pytest.param("yaml", "- " * 100_000, "nest", id="deep"),
        ("csv", "id,parent\na,b\n\nb,a", "f:2: .*cycle"),
        ("csv", "Title\nid,parent\na,\nb,x", "f:4: .*unknown parent"),
        ("csv", "id,name\na,A\na,B", "f:3: .*twice"),
        ("csv", "id,name,parnets\na,A,", "f:1: .*did you mean 'parents'"),
        ("csv", 'id,name\na,"A\nb,B', "f:2: a quotation mark"),
        ("csv", "id,name\na,Wine, beer", "f:2: more cells"),
        ("csv", "id,name\na,A\nTotal", "f:3: 'Total' has no name"),
        ("csv", "a,A\nb,B", "no header"),
        ("csv", "Tier 1,Tier 2\nA,\n,B", "f:3: a level is empty"),
        ("paths", "A\n" + "/".join("x" * 40), "f:2: .*levels deep"),
        ("paths", "http://a.test/", "f:1: .*web address"),
        ("odp", "<RDF><Topic r:id='Top/A'>\n", "not valid XML"),
    ],
)
def test_a_fault_refuses_the_file_and_names_the_place(format, text, message):
    with pytest.raises(UserError, match=message):
        parse_taxonomy(text, format, "f")


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("paths", "# ours\nSports/Hockey/Ice\n\nSports/Golf/\n"),
        ("paths", "Sports > Golf\nSports > Hockey > Ice"),
        ("paths", "Sports\n  - Golf\n  - Hockey\n\t- Ice"),
        ("csv", "Our topics;;\n;;\nNAME ; Parent;\nSports;;\nGolf;sports\nHockey;Sports\nIce;Hockey"),
        ("csv", "Level 1,Level 2,Level 3\nSports,Golf\nSports,Hockey,Ice"),
        ("csv", "id,path\n1,Sports\n2,Sports/Golf\n3,Sports/Hockey\n4,Sports/Hockey/Ice"),
        ("csv", "category\nSports/Golf\nSports/Hockey/Ice"),
        ("tsv", "ID System\t\t\t\tExtension\nUnique ID\tParent\tName\tTier 1\n1\t\tSports\tSports\tSCD\n"
         "2\t1\tGolf\tSports\nX3\t1\tHockey\tSports\n4\tX3\tIce\tSports"),
    ],
)  # fmt: skip
def test_ways_to_write_one_taxonomy(format, text):
    assert named_paths(parse_taxonomy(text, format, "f")) == {
        "Sports",
        "Sports/Golf",
        "Sports/Hockey",
        "Sports/Hockey/Ice",
    }


def test_no_exported_cell_is_a_formula():
    taxonomy = Taxonomy([Category("-a", "=cmd()", description="@x", keywords=("+1",))])
    cells = list(csv.reader(io.StringIO(write_taxonomy(taxonomy, "csv"))))[1]
    assert cells[:5] == ["'-a", "'=cmd()", "", "'@x", "'+1"]


def test_names_cannot_drive_a_terminal():
    assert parse_taxonomy('- {id: a, name: "A\\e[2J\\nB"}', "yaml", "f")["a"].name == "A [2J B"


def test_the_examples_in_the_manual_load():
    manual = (Path(__file__).parents[3] / "docs/taxonomies.md").read_text("utf-8")
    for format in ("yaml", "csv"):
        example = manual.split(f"```{format}\n")[1].split("```")[0]
        assert set(parse_taxonomy(example, format, "manual")["ice-hockey"].parents) == {"hockey", "winter-sports"}
