"""SKOS concept schemes. What SKOS has no word for (ids, thresholds, terms) is written in a namespace of our own."""

import re
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from urllib.parse import quote, unquote

from rdflib import DCTERMS, OWL, RDF, RDFS, SKOS, Literal, Namespace, URIRef
from rdflib.term import Node

from taxonomy.formats.draft import Draft
from taxonomy.formats.rdf import RELATIVE, Property, Statements, parse, serialize
from taxonomy.graph import ROOT, Taxonomy
from taxonomy.ids import slug
from taxonomy.text import one_line, quoted

_OURS = Namespace("urn:taxocrawl:vocabulary#")
_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")
_MINTED = "urn:taxocrawl:category:"  # for a category that has no URI of its own
_SCHEME = URIRef("urn:taxocrawl:taxonomy")
_PREFIXES = {"skos": str(SKOS), "owl": str(OWL), "dcterms": str(DCTERMS), "taxocrawl": str(_OURS)}
_NAMES = ((SKOS.prefLabel, _XL.prefLabel), (RDFS.label, DCTERMS.title), (SKOS.altLabel,))
_KEYWORDS = (SKOS.altLabel, SKOS.hiddenLabel, _XL.altLabel, _XL.hiddenLabel)


def read(text: str, draft: Draft) -> None:
    graph = parse(text, draft)
    parents = _hierarchy(graph)
    ids = _ids(graph, list(parents))
    in_use = {parent for above in parents.values() for parent in above}
    for concept, above in parents.items():
        line, id_ = graph.lines[concept], ids[concept]
        if _first(graph, concept, OWL.deprecated) == "true" and concept not in in_use:
            heirs = [ids[heir] for heir in graph.get(concept, DCTERMS.isReplacedBy) if heir in ids]
            draft.retire(line, id_, heirs[0] if heirs else "")
            continue
        if unknown := [parent for parent in above if parent not in ids]:
            raise draft.error(line, f"{quoted(id_)} names an unknown parent, {quoted(str(unknown[0]), 200)}")
        name = _name(graph, concept)
        keywords = [word for word in _labels(graph, concept, *_KEYWORDS) if _language(word) in ("", _language(name))]
        notes = _labels(graph, concept, SKOS.definition) or _labels(graph, concept, SKOS.scopeNote, DCTERMS.description)
        terms = (str(term).rpartition("=") for term in graph.get(concept, _OURS["term"]))
        own_uri = isinstance(concept, URIRef) and not str(concept).startswith((_MINTED, RELATIVE))
        draft.add(
            line,
            id_,
            str(name) or id_,
            parents=[ids[parent] for parent in above],
            description=str(min(notes, key=_preference, default="")),
            keywords=map(str, keywords),
            uri=str(concept).replace(" ", "%20") if own_uri else "",
            threshold=_first(graph, concept, _OURS.threshold),
            terms={term: weight for term, _, weight in terms},
        )


def _hierarchy(graph: Statements) -> dict[Node, list[Node]]:
    """Each concept with its parents, whichever end states the relation."""
    schemes = {node for node in graph.about if SKOS.ConceptScheme in graph.get(node, RDF.type)}
    parents: dict[Node, list[Node]] = {}
    for node, values in graph.about.items():
        kinds = graph.get(node, RDF.type)
        related = SKOS.broader in values or SKOS.narrower in values or SKOS.topConceptOf in values
        if SKOS.Concept in kinds or (node not in schemes and (related or (not kinds and SKOS.prefLabel in values))):
            parents[node] = graph.get(node, SKOS.broader)
    for node in graph.about:
        for child in graph.get(node, SKOS.narrower, SKOS.hasTopConcept):
            if not isinstance(child, Literal):
                parents.setdefault(child, [])
        for child in graph.get(node, SKOS.narrower):
            if child in parents:
                parents[child].append(node)
    for parent in [parent for above in parents.values() for parent in above]:
        if parent in graph.about and parent not in schemes:
            parents.setdefault(parent, [])
    return {node: [p for p in above if p in parents or p not in schemes] for node, above in parents.items()}


def _ids(graph: Statements, concepts: list[Node]) -> dict[Node, str]:
    """The end of each concept's URI, which outlasts changes to its labels."""
    stated = {concept: _first(graph, concept, _OURS.id) for concept in concepts}
    ids = {concept: stated[concept] or _tail(concept) or slug(_name(graph, concept)) for concept in concepts}
    uses = Counter([*ids.values(), ROOT])
    for concept, id_ in ids.items():
        if uses[id_] > 1 and not stated[concept] and isinstance(concept, URIRef):
            ids[concept] = f"{id_}-{sha256(one_line(str(concept)).encode()).hexdigest()[:8]}"
    return ids


def _tail(concept: Node) -> str:
    if not isinstance(concept, URIRef):
        return ""
    return one_line(unquote(re.split("[/#:=]", str(concept).rstrip("/#"))[-1]))[:200]


def _name(graph: Statements, concept: Node) -> Literal:
    for predicates in _NAMES:
        if labels := _labels(graph, concept, *predicates):
            return min(labels, key=_preference)
    return Literal(_tail(concept).replace("_", " "))


def _labels(graph: Statements, concept: Node, *predicates: Node) -> list[Literal]:
    values = graph.get(concept, *predicates)
    values += [form for value in values if not isinstance(value, Literal) for form in graph.get(value, _XL.literalForm)]
    return [value for value in values if isinstance(value, Literal) and value.strip()]


def _first(graph: Statements, concept: Node, predicate: Node) -> str:
    return next(map(str, graph.get(concept, predicate)), "")


def _language(label: Literal) -> str:
    """Without the region. Untagged text counts as English."""
    language = (label.language or "").lower().partition("-")[0]
    return "" if language == "en" else language


def _preference(label: Literal) -> tuple[bool, bool, str, str]:
    """`en`, then regional English, then untagged, then the first language in alphabetical order."""
    return bool(_language(label)), not label.language, (label.language or "").lower(), str(label)


def write(taxonomy: Taxonomy, format: str) -> str:
    return serialize(_subjects(taxonomy), _PREFIXES, format)


def _subjects(taxonomy: Taxonomy) -> Iterator[tuple[URIRef, list[Property]]]:
    def uri(id_: str) -> URIRef:
        return URIRef((taxonomy[id_].uri if id_ in taxonomy else "") or _MINTED + quote(id_, safe=""))

    def concept(id_: str) -> list[Property]:
        return [("rdf:type", SKOS.Concept), ("taxocrawl:id", Literal(id_)), ("skos:inScheme", _SCHEME)]

    yield (
        _SCHEME,
        [("rdf:type", SKOS.ConceptScheme), *(("skos:hasTopConcept", uri(i)) for i in taxonomy.children(ROOT))],
    )
    for category in taxonomy:
        properties = [*concept(category.id), ("skos:prefLabel", Literal(category.name))]
        properties += [("skos:broader", uri(parent)) for parent in category.parents]
        properties += [("skos:altLabel", Literal(keyword)) for keyword in category.keywords]
        properties += [("taxocrawl:term", Literal(f"{term}={weight}")) for term, weight in category.terms.items()]
        if category.description:
            properties.append(("skos:definition", Literal(category.description)))
        if category.threshold is not None:
            properties.append(("taxocrawl:threshold", Literal(str(category.threshold))))
        yield uri(category.id), properties
    for id_, forward in taxonomy.retired.items():
        properties = [*concept(id_), ("owl:deprecated", Literal(True))]
        yield uri(id_), [*properties, ("dcterms:isReplacedBy", uri(forward))] if forward else properties
