"""The REST API, and its OpenAPI description."""

from importlib.metadata import version
from typing import Any

import msgspec
from fastapi.openapi.utils import get_openapi

from taxocrawl.web.api import categories, changes, pages, proposals, workspace
from taxocrawl.web.api.routing import SHAPES
from taxocrawl.web.errors import CODES, Failure

ROUTERS = [module.router for module in (workspace, proposals, categories, pages, changes)]
_ABOUT = "Give the token as `Authorization: Bearer TOKEN`. Every list is paged, and every error has one form."
_ERRORS = (400, 401, 403, 404, 413, 422, 503)
_ERRORS_OF_ACTIONS = (409, 415, 429)


def describe() -> dict[str, Any]:
    """FastAPI describes the paths and parameters, and msgspec the bodies, which are the operations' own types."""
    routes = [route for router in ROUTERS for route in router.routes]
    description = get_openapi(title="taxocrawl", version=version("taxocrawl"), description=_ABOUT, routes=routes)
    types = list(dict.fromkeys([Failure, *(t for shape in SHAPES.values() for t in (shape.body, shape.answer) if t)]))
    references, components = msgspec.json.schema_components(types, ref_template="#/components/schemas/{name}")
    content = {t: {"application/json": {"schema": schema}} for t, schema in zip(types, references, strict=True)}
    for operations in description["paths"].values():
        for method, operation in operations.items():
            shape = SHAPES[operation["operationId"]]
            errors = sorted(_ERRORS + _ERRORS_OF_ACTIONS * (method != "get"))
            operation["responses"] = {
                str(shape.status): {"description": "Success", "content": content[shape.answer]},
                **{str(status): {"$ref": f"#/components/responses/{CODES[status][0]}"} for status in errors},
            }
            if shape.body:
                is_required = any(field.required for field in msgspec.structs.fields(shape.body))
                operation["requestBody"] = {"required": is_required, "content": content[shape.body]}
    description["security"] = [{"token": []}]
    description["components"] = {
        "schemas": components,
        "responses": {code: {"description": text, "content": content[Failure]} for code, text in CODES.values()},
        "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
    }
    return description
