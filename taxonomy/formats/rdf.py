"""Turtle and RDF/XML as statements, in the order of the file and with their lines.

rdflib's parsers are given text and never a location, so they have nothing to fetch.
"""

import io
import logging
import re
import warnings
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from typing import Any
from xml.sax import SAXParseException, handler, xmlreader
from xml.sax.saxutils import escape, quoteattr

from defusedxml import DefusedXmlException
from defusedxml.expatreader import DefusedExpatParser
from rdflib import RDF, Graph, Literal, URIRef
from rdflib.plugins.parsers.notation3 import BadSyntax, RDFSink, SinkParser
from rdflib.plugins.parsers.rdfxml import RDFXMLHandler
from rdflib.term import Node

from taxonomy.formats.draft import Draft

RELATIVE = "http://relative.invalid/"  # what relative references are resolved against
Property = tuple[str, URIRef | Literal]  # a prefixed name and its value
_MAX_TEXT = 100_000  # rdflib copies a Turtle text again for each escape in it
_MAX_XML_LITERAL = 200  # pieces of markup in one value; rdflib parses the value again for each

# Its complaints about odd URIs and values would put a file's raw text, and tracebacks, on the terminal.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)


class Statements(Graph):
    """Takes the place of a graph for the parsers, and keeps each subject's values by predicate."""

    def __init__(self) -> None:
        super().__init__()
        self.about: dict[Node, dict[Node, list[Node]]] = {}
        self.lines: dict[Node, int] = {}  # of the first statement about each subject, else of its first mention
        self.line: Callable[[], int] = lambda: 1

    def add(self, triple: Any) -> "Statements":
        subject, predicate, value = triple
        if subject not in self.about:
            self.about[subject] = {}
            self.lines[subject] = self.line()
        if not isinstance(value, Literal) and value not in self.lines:
            self.lines[value] = self.line()
        self.about[subject].setdefault(predicate, []).append(value)
        return self

    def bind(self, *args: Any, **kwargs: Any) -> None:
        """Prefixes are not kept."""

    def get(self, subject: Node, *predicates: Node) -> list[Node]:
        return [value for predicate in predicates for value in self.about.get(subject, {}).get(predicate, ())]


def parse(text: str, draft: Draft) -> Statements:
    statements = Statements()
    try:
        with warnings.catch_warnings(action="ignore"):
            (_parse_turtle if draft.format == "turtle" else _parse_xml)(text, statements)
    except DefusedXmlException:
        raise draft.error(
            statements.line(), "XML entities are not read; save the file without them, or as Turtle"
        ) from None
    except RecursionError:
        raise draft.error(statements.line(), "nested too deeply") from None
    except BadSyntax as error:
        raise draft.error(statements.line(), f"not valid Turtle: {error.args[-1]!s:.200}") from None
    except SAXParseException as error:
        raise draft.error(statements.line(), f"not valid XML: {error.getMessage()}") from None
    except Exception as error:  # on bad input rdflib also raises AssertionError, IndexError and plain Exception
        raise draft.error(statements.line(), f"not valid RDF: {error!s:.200}") from None
    return statements


class _TurtleParser(SinkParser):
    def strconst(self, argstr: str, i: int, delim: str) -> tuple[int, str]:
        if not re.compile(rf"(?s)(?:\\.|(?!{delim}).){{0,{_MAX_TEXT}}}+{delim}").match(argstr, i):
            raise ValueError(f"a text is not closed within {_MAX_TEXT:,} characters")
        return super().strconst(argstr, i, delim)


def _parse_turtle(text: str, statements: Statements) -> None:
    parser = _TurtleParser(RDFSink(statements), baseURI=RELATIVE, turtle=True)
    starts = [match.end() for match in re.finditer("\n", text)]
    # The parser's own count of lines runs ahead whenever it backtracks.
    statements.line = lambda: bisect_right(starts, parser.startOfLine) + 1
    parser.loadBuf(text + "\n")


class _Handler(RDFXMLHandler):
    pieces = 0

    def absolutize(self, uri: str) -> URIRef:
        """rdflib would respell some URIs that are absolute already."""
        return URIRef(uri) if re.match(r"[A-Za-z][A-Za-z0-9+.-]*:", uri) else super().absolutize(uri)

    def property_element_start(self, *args: Any) -> None:
        self.pieces = 0
        super().property_element_start(*args)

    def literal_element_char(self, data: str) -> None:
        self._count_piece()
        super().literal_element_char(data)

    def literal_element_end(self, *args: Any) -> None:
        self._count_piece()
        super().literal_element_end(*args)

    def _count_piece(self) -> None:
        self.pieces += 1
        if self.pieces > _MAX_XML_LITERAL:
            raise ValueError(f"a value holds more than {_MAX_XML_LITERAL} pieces of markup")


class _Parser(DefusedExpatParser):
    def reset(self) -> None:
        super().reset()
        self._parser.buffer_text = True  # else each line of a long value is joined to the rest on its own
        self._parser.buffer_size = 1 << 20


def _parse_xml(text: str, statements: Statements) -> None:
    parser, source = _Parser(), xmlreader.InputSource()
    source.setPublicId(RELATIVE)
    source.setCharacterStream(io.StringIO(re.sub(r"\A(\s*)<\?xml[^>]*>", r"\1", text)))
    parser.setFeature(handler.feature_namespaces, True)
    parser.setContentHandler(_Handler(statements))
    statements.line = lambda: parser.getLineNumber() or 1
    parser.parse(source)


def serialize(subjects: Iterable[tuple[URIRef, list[Property]]], prefixes: dict[str, str], format: str) -> str:
    """rdflib's own writers sort or shuffle values, which would lose the order of parents and keywords."""
    return "\n".join((_turtle if format == "turtle" else _xml)(subjects, {"rdf": str(RDF), **prefixes})) + "\n"


def _turtle(subjects: Iterable[tuple[URIRef, list[Property]]], prefixes: dict[str, str]) -> Iterator[str]:
    yield from (f"@prefix {prefix}: <{uri}> ." for prefix, uri in prefixes.items())
    for subject, properties in subjects:
        yield f"\n{subject.n3()}\n" + " ;\n".join(f"    {name} {value.n3()}" for name, value in properties) + " ."


def _xml(subjects: Iterable[tuple[URIRef, list[Property]]], prefixes: dict[str, str]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield "<rdf:RDF" + "".join(f"\n    xmlns:{prefix}={quoteattr(uri)}" for prefix, uri in prefixes.items()) + ">"
    for subject, properties in subjects:
        yield f"  <rdf:Description rdf:about={quoteattr(str(subject))}>"
        for name, value in properties:
            if isinstance(value, Literal):
                datatype = f" rdf:datatype={quoteattr(str(value.datatype))}" if value.datatype else ""
                yield f"    <{name}{datatype}>{escape(str(value))}</{name}>"
            else:
                yield f"    <{name} rdf:resource={quoteattr(str(value))}/>"
        yield "  </rdf:Description>"
    yield "</rdf:RDF>"
