import pytest

from categorizer.document import Document
from categorizer.methods.semantic_graph import SemanticGraph
from categorizer.methods.semantic_graph.graph_file import read_graphs
from categorizer.methods.semantic_graph.graphs import Domain, nodes, spread
from categorizer.methods.semantic_graph.wordnet import load_wordnet
from categorizer.model import Corpus
from categorizer.model_file import dump_model, load_model
from taxonomy.errors import UserError
from tests.support.method_corpus import TAXONOMY, corpus, edited, examples, flat

GAMBLING = flat("gambling")
GRAPHS = """category,graph,word,related,weight
gambling,short list,poker
gambling,short list,bet
gambling,inside,poker,Texas hold'em,0.9
gambling,inside,poker,flop,0.3
gambling,inside,bet,flop,0.2
gambling,inside,poker,river,0.4
gambling,inside,bet,wager,synonym
gambling,outside,poker,fireplace,0.8
gambling,outside,fireplace,coal,0.6
"""


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "graphs.csv"
    path.write_text(GRAPHS)
    return path


def fit(file, taxonomy=GAMBLING, **options):
    return SemanticGraph.fit(taxonomy, Corpus(), SemanticGraph.Options(graphs=str(file), wordnet=False, **options))


def matches(model, text):
    return bool(model.score([Document(text=text)])[0, 0] >= model.thresholds[0])


def energies(graph, updates=10):
    names, energy = spread(graph, ["a"], updates)
    return dict(zip(names, energy[0], strict=True))


def test_energy_is_multiplied_along_a_path_and_added_where_paths_meet():
    graph = {"a": {"b": 0.5, "c": 0.2}, "b": {"c": 0.5}, "c": {"d": 0.5}}
    assert energies(graph) == pytest.approx({"a": 1, "b": 0.5, "c": 0.45, "d": 0.225})


def test_synonyms_share_energy_without_breeding_it():
    assert energies({"a": {"b": 0.3}, "b": {"c": 1}, "c": {"b": 1}}) == pytest.approx({"a": 1, "b": 0.3, "c": 0.3})


def test_spreading_stops_after_ten_updates():
    chain = "abcdefghijkl"
    reached = energies({chain[i]: {chain[i + 1]: 1} for i in range(len(chain) - 1)})
    assert (reached["k"], reached["l"]) == (1, 0)
    assert energies({"a": {"b": 1}, "b": {"c": 1}, "c": {"a": 1}})["b"] == 4  # in rounds 1, 4, 7 and 10


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("poker and Texas Hold'em", True),  # a phrase as a node
        ("a bet or wager", True),  # a synonym
        ("wager on the flop", False),  # nothing from the short list, so nothing is activated
        ("poker", False),  # a tie
        ("poker flop", False),  # 0.3 is below the threshold
        ("poker river", False),  # 0.4 is not above it
        ("poker bet flop", True),  # 0.3 + 0.2
        ("poker bet wager coal", False),  # a tie: coal has 0.8 * 0.6
        ("poker bet wager fireplace coal", False),
        ("poker bet wager flop coal", True),
    ],
)
def test_the_graph_with_more_activated_terms_in_the_page_wins(file, text, expected):
    assert matches(fit(file), text) == expected


def test_the_activation_level_is_adjustable(file):
    assert matches(fit(file, activation=0.25), "poker flop")


def test_an_explanation_lists_both_sides(file):
    reasons = fit(file).explain(Document(text="bet wager poker coal river"), "gambling")
    assert [(reason.term, reason.field) for reason in reasons] == [
        ("wager", "inside"),
        ("bet", "short list"),
        ("poker", "short list"),
        ("coal", "outside"),
    ]


def test_the_model_keeps_the_content_of_the_file(file):
    saved = dump_model(fit(file))
    file.unlink()
    revised = load_model(saved).revise(GAMBLING, flat("gambling", "other"), Corpus, relearn=["gambling"])
    assert matches(revised, "bet wager")


def test_a_curators_terms_join_leave_or_change_graphs(file):
    model = fit(file, edited(GAMBLING, "gambling", terms={"chips": 1, "coal": 0, "flop": -1}))
    assert [matches(model, f"bet {text}") for text in ("chips", "chips poker coal", "chips flop")] == [
        True,
        True,
        False,
    ]


def test_a_spreadsheets_file_reads_the_same(file):
    clean = read_graphs(file, GAMBLING)
    saved = "Our graphs\n\n" + GRAPHS.replace(",", ";").replace("0.", "0,").title().replace("\n", "\r\n;;;;\r\n")
    file.write_text(saved, "utf-8-sig")
    assert read_graphs(file, GAMBLING) == clean


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("gambling,outside,bet,flop,0.5", "'flop' in both graphs"),
        ("gambling,inside,bet,odds,1.5", ":11: the weight is '1.5'"),
        ("gambling,inside,bet,odds,nan", ":11: the weight is 'nan'"),
        ("gambling,inside,bet,odds", ":11: the weight is ''"),
        ("gambling,inside,bet,flop,0.7", ":11: .* another weight"),
        ("gambling,inside,bet,Bet,0.7", ":11: .* itself"),
        ("gambling,inside,bet,one two three four,1", ":11: .* one to 3 words"),
        ("gambling,middle,bet,odds,1", ":11: the graph is 'middle'"),
        ("gambling,short list,odds,bet,1", ":11: a row of the short list"),
        ("gamblin,short list,odds", ":11: .*did you mean 'gambling'"),
        ("other,inside,bet,odds,1", "'other' has no short list"),
        ("other,short list,odds", "'other' has no inside graph"),
        ("\n".join(f"other,short list,w{i}" for i in range(201)), ":211: .* 200 words at most"),
        ("\n".join(f"gambling,inside,bet,w{i},1" for i in range(10_000)), "more than 10,000 edges"),
    ],
    ids=lambda value: value[:40],
)
def test_a_faulty_file_is_refused_with_its_place(file, row, message):
    file.write_text(GRAPHS + row)
    with pytest.raises(UserError, match=message):
        fit(file, flat("gambling", "other"))


def test_it_says_what_it_lacks(file):
    with pytest.raises(UserError, match="needs a file of graphs"):
        fit("")
    with pytest.raises(UserError, match="cannot read"):
        fit(file.with_name("missing.csv"))
    file.write_text("poker,flop,0.3")
    with pytest.raises(UserError, match="needs a header"):
        fit(file)


def test_graphs_are_built_from_examples():
    pages = examples(poker="poker flop|poker flop|poker flop river|poker river", home="poker coal|poker coal|oven|oven")
    model = SemanticGraph.fit(
        flat("poker", "home"), pages, SemanticGraph.Options(short_list=1, phrase_words=1, wordnet=False)
    )
    assert model.parts["poker"] == Domain(["poker"], {"poker": {"flop": 1, "river": 0.67}}, {"poker": {"coal": 1}})


def test_graphs_are_built_from_keywords_and_stored_pages():
    stored = [example.document for example in corpus().examples]
    taxonomy = edited(flat("racquets"), "racquets", keywords=("deuce",))
    model = SemanticGraph.fit(taxonomy, Corpus(pages=stored), SemanticGraph.Options(short_list=3, wordnet=False))
    assert [matches(model, text) for text in ("deuce racket volley umpire", "oven dough flour")] == [True, False]


def test_built_graphs_share_only_the_short_list():
    for domain in SemanticGraph.fit(TAXONOMY, corpus()).parts.values():
        assert nodes(domain.inside) & nodes(domain.outside) <= set(domain.short_list)


def test_wordnet_gives_synonyms_and_other_senses():
    if not load_wordnet():
        pytest.skip("NLTK's WordNet data is not installed")
    model = SemanticGraph.fit(edited(GAMBLING, "gambling", keywords=("poker", "bet")), Corpus())
    domain = model.parts["gambling"]
    assert domain.inside["bet"]["wager"] == domain.inside["wager"]["bet"] == domain.outside["poker"]["fire hook"] == 1
    assert [matches(model, text) for text in ("stud poker", "a poker or fire hook")] == [True, False]
