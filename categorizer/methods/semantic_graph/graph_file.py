"""The curator's table of graphs: `category,graph,word,related,weight`, a row for each short-list word or edge."""

from pathlib import Path

from categorizer.methods.semantic_graph.graphs import Domain, connect, connect_synonyms, nodes
from categorizer.methods.semantic_graph.options import MAX_EDGES, MAX_SHORT_LIST
from categorizer.methods.terms import as_phrase
from categorizer.phrases import LONGEST
from taxonomy.errors import UserError
from taxonomy.graph import Taxonomy
from taxonomy.tables import read_table
from taxonomy.text import MEGABYTE, decode, name_key, quoted, read_bytes

MAX_BYTES = 16 * MEGABYTE
COLUMNS = ("category", "graph", "word", "related", "weight")
SHORT_LIST, SYNONYM = "short list", "synonym"


def read_graphs(path: Path, taxonomy: Taxonomy) -> dict[str, Domain]:
    text = decode(read_bytes(path, MAX_BYTES))
    table = read_table(text, dict(zip(COLUMNS, COLUMNS, strict=True)), lambda found: found.issuperset(COLUMNS))
    if not table.header:
        raise UserError(f"{path} needs a header that names the columns {', '.join(COLUMNS)}")
    domains: dict[str, Domain] = {}
    for row in table.sound_rows(str(path)):
        category, *cells = (table.cell(row, column) for column in COLUMNS)
        try:
            _add(domains.setdefault(taxonomy.find(category), Domain([], {}, {})), *cells)
        except UserError as error:
            raise UserError(f"{path}:{row.line}: {error}") from None
    if not domains:
        raise UserError(f"{path} holds no graphs")
    for id_, domain in domains.items():
        if fault := _fault(domain):
            raise UserError(f"{path}: the category {quoted(id_)} {fault}")
    return domains


def _add(domain: Domain, kind: str, word: str, related: str, weight: str) -> None:
    kind, source = name_key(kind), _node(word)
    if kind == SHORT_LIST:
        if related or weight:
            raise UserError("a row of the short list has a word and nothing after it")
        if source not in domain.short_list:
            domain.short_list.append(source)
        if len(domain.short_list) > MAX_SHORT_LIST:
            raise UserError(f"a short list holds {MAX_SHORT_LIST} words at most")
        return
    if kind not in ("inside", "outside"):
        raise UserError(f"the graph is {quoted(kind)}, and should be {SHORT_LIST}, inside or outside")
    graph, destination = domain.inside if kind == "inside" else domain.outside, _node(related)
    if source == destination:
        raise UserError(f"{quoted(word)} is related to itself")
    synonyms = name_key(weight) == SYNONYM
    value = 1 if synonyms else _weight(weight)
    if graph.get(source, {}).get(destination, value) != value:
        raise UserError(f"the edge from {quoted(word)} to {quoted(related)} already has another weight")
    if synonyms:
        connect_synonyms(graph, source, destination)
    else:
        connect(graph, source, destination, value)


def _node(text: str) -> str:
    if phrase := as_phrase(text):
        return phrase
    raise UserError(f"{quoted(text)} should be one to {LONGEST} words")


def _weight(text: str) -> float:
    try:
        weight = float(text.replace(",", "."))  # below 1, a comma can only be a decimal one
    except ValueError:
        weight = -1
    if not 0 <= weight <= 1:
        raise UserError(f"the weight is {quoted(text)}, and should be a number from 0 to 1 or `{SYNONYM}`")
    return weight


def _fault(domain: Domain) -> str:
    if not domain.short_list:
        return "has no short list"
    if not domain.inside:
        return "has no inside graph, so no page could match it"
    if any(sum(map(len, graph.values())) > MAX_EDGES for graph in (domain.inside, domain.outside)):
        return f"has a graph of more than {MAX_EDGES:,} edges"
    if shared := (nodes(domain.inside) & nodes(domain.outside)).difference(domain.short_list):
        return f"has {quoted(min(shared))} in both graphs, which may share only the short list"
    return ""
