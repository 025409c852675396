"""The methods by name. Each is imported when it is first asked for, so that commands start fast."""

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

import msgspec

from taxonomy.errors import UserError

if TYPE_CHECKING:
    from categorizer.model import Model

DEFAULT_METHOD = "default"
METHODS = {
    DEFAULT_METHOD: "default.TemplateModel",
    "lee-shin": "lee_shin.LeeShin",
    "link-rules": "link_rules.LinkRules",
    "anchor-svm": "anchor_svm.AnchorSvm",
    "semantic-graph": "semantic_graph.SemanticGraph",
    "cmac": "cmac.Cmac",
}


def model_class(name: str) -> "type[Model]":
    if name not in METHODS:
        raise UserError(f"there is no method {name!r}; choose from {', '.join(METHODS)}")
    module, _, class_name = METHODS[name].partition(".")
    return getattr(import_module(f"{__name__}.{module}"), class_name)


def parse_options(name: str, settings: Mapping[str, Any]) -> Any:
    """The method's `Options`, from settings as they were typed, such as {"top-terms": "20"}."""
    options = model_class(name).Options
    fields = {field.name: field for field in msgspec.structs.fields(options)}
    values = {}
    for key, text in settings.items():
        field = fields.get(key.replace("-", "_"))
        if field is None:
            raise UserError(f"the method {name} has no option {key!r}; it has {', '.join(fields) or 'none'}")
        try:
            values[field.name] = msgspec.convert(text, field.type, strict=False)
        except msgspec.ValidationError as error:
            raise UserError(f"the option {key} of {name} cannot be {text!r}: {error}") from None
    try:
        return options(**values)
    except ValueError as error:
        raise UserError(f"the options of {name} are wrong: {error}") from None
