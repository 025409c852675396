"""The YAML form. Every scalar is read as text, so that `no` and `2024` are ids like any other."""

from collections.abc import Sequence
from typing import Any

import msgspec
import yaml

from taxonomy.formats.draft import Draft
from taxonomy.graph import MAX_DEPTH, Taxonomy
from taxonomy.text import did_you_mean, quoted

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_Dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
_MAX_NESTING = 2 * MAX_DEPTH + 4  # each level of `children` is a list and a mapping
_MAX_VALUES = 2_000_000  # the parser keeps some hundreds of bytes for each
_MAX_ALIASED = 5_000_000  # characters that aliases may repeat: ample for shared lists of keywords
_TEXTS = ("id", "name", "description", "uri", "threshold")
_KEYS = (*_TEXTS, "parents", "keywords", "terms", "children")


def read(text: str, draft: Draft) -> None:
    try:
        _check_size(text, draft)
        document = yaml.compose(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise draft.error(line, f"not valid YAML: {error.problem} {error.context or ''}") from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, text.find(chr(error.character))) + 1
        raise draft.error(line, f"not valid YAML: {error.reason}") from None
    if document is not None:
        _Reader(draft).document(document)


def write(taxonomy: Taxonomy, format: str) -> str:
    document = {"categories": msgspec.json.decode(msgspec.json.encode(list(taxonomy)))}
    if taxonomy.retired:
        document["retired"] = taxonomy.retired
    return yaml.dump(document, Dumper=_Layout, sort_keys=False, allow_unicode=True, width=120)


class _Layout(_Dumper):  # type: ignore[misc, valid-type]
    """A key on each line, and lists of words in brackets."""

    def represent_sequence(self, tag: str, sequence: Any, flow_style: bool | None = None) -> yaml.SequenceNode:
        return super().represent_sequence(tag, sequence, all(isinstance(item, str) for item in sequence))


def _check_size(text: str, draft: Draft) -> None:
    """Refuse deep nesting, which would overflow the parser's stack, and aliases that multiply the file."""
    sizes: dict[str, int] = {}
    opened: list[tuple[str | None, int]] = []
    size = aliased = 0
    for values, event in enumerate(yaml.parse(text, _Loader)):
        if values > _MAX_VALUES:
            raise draft.error(_line(event), f"more than {_MAX_VALUES:,} keys and values")
        if isinstance(event, yaml.ScalarEvent):
            size += len(event.value) + 1
            if event.anchor:
                sizes[event.anchor] = len(event.value) + 1
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            size += 1
            if event.anchor:
                sizes[event.anchor] = _MAX_ALIASED + 1  # until it ends, an alias to it would repeat it for ever
            if len(opened) > _MAX_NESTING:
                raise draft.error(_line(event), f"nested more than {_MAX_NESTING} levels deep")
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            if anchor:
                sizes[anchor] = size - start
        elif isinstance(event, yaml.AliasEvent):
            repeated = sizes.get(str(event.anchor), 0)
            size, aliased = size + repeated, aliased + repeated
            if aliased > _MAX_ALIASED:
                raise draft.error(_line(event), f"aliases repeat more than {_MAX_ALIASED:,} characters")


def _line(node: Any) -> int:
    return node.start_mark.line + 1


def _is_null(node: yaml.Node) -> bool:
    return node.tag == "tag:yaml.org,2002:null"


class _Reader:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft

    def document(self, node: yaml.Node) -> None:
        if isinstance(node, yaml.SequenceNode):
            self.categories(node, ())
            return
        fields = self.mapping(node, "the file", ("categories", "retired"))
        if "categories" in fields:
            self.categories(fields["categories"], ())
        if "retired" in fields:
            for id_, forward in self.mapping(fields["retired"], "`retired`").items():
                self.draft.retire(_line(forward), id_, "" if _is_null(forward) else self.text(forward, id_))

    def categories(self, node: yaml.Node, above: tuple[str, ...]) -> None:
        if _is_null(node):
            return
        if not isinstance(node, yaml.SequenceNode):
            raise self.draft.error(_line(node), "expected a list of categories, each starting with `- id:`")
        for item in node.value:
            if isinstance(item, yaml.ScalarNode):
                self.draft.add(_line(item), name=item.value, parents=above)
            else:
                self.category(item, above)

    def category(self, node: yaml.Node, above: tuple[str, ...]) -> None:
        fields = self.mapping(node, "a category", _KEYS)
        fields = {key: value for key, value in fields.items() if key in ("id", "name") or not _is_null(value)}
        terms = self.mapping(fields["terms"], "`terms`") if "terms" in fields else {}
        id_ = self.draft.add(
            _line(node),
            parents=[*above, *self.words(fields, "parents")],
            keywords=self.words(fields, "keywords"),
            terms={term: self.text(weight, term) for term, weight in terms.items()},
            **{key: self.text(fields[key], key) for key in _TEXTS if key in fields},
        )
        if "children" in fields:
            self.categories(fields["children"], (id_,))

    def mapping(self, node: yaml.Node, what: str, keys: Sequence[str] = ()) -> dict[str, yaml.Node]:
        if _is_null(node):
            return {}
        if not isinstance(node, yaml.MappingNode):
            raise self.draft.error(_line(node), f"{what} should be made of `key: value` lines")
        fields: dict[str, yaml.Node] = {}
        for key_node, value in node.value:
            key = self.text(key_node, "a key")
            if keys and (key := key.lower()) not in keys:
                hint = did_you_mean(key, keys) or f"; the keys are {', '.join(keys)}"
                raise self.draft.error(_line(key_node), f"unknown key {quoted(key)} in {what}{hint}")
            if key in fields:
                raise self.draft.error(_line(key_node), f"{quoted(key)} is given twice in {what}")
            fields[key] = value
        return fields

    def words(self, fields: dict[str, yaml.Node], key: str) -> list[str]:
        """A list, or one line with commas between its items."""
        if key not in fields:
            return []
        if isinstance(fields[key], yaml.SequenceNode):
            return [self.text(item, f"each of the {key}") for item in fields[key].value]
        return self.text(fields[key], key).split(",")

    def text(self, node: yaml.Node, what: str) -> str:
        if not isinstance(node, yaml.ScalarNode):
            raise self.draft.error(_line(node), f"{what} should be plain text; put it in quotation marks")
        return node.value
