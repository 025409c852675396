"""Routes whose bodies and answers are msgspec types, as those of the operations are."""

import inspect
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from math import isfinite
from typing import Annotated, Any, Generic, NamedTuple, TypeVar

import msgspec
from fastapi import APIRouter, Depends, Query, Request, Response

from catalog.store import StoreError
from taxocrawl.web.errors import Refusal
from taxonomy.errors import UserError

T = TypeVar("T")
Handler = TypeVar("Handler", bound=Callable[..., Any])
MOST_ITEMS, MOST_OFFSET = 200, 10**9
Text = Annotated[str, Query(max_length=500)]
Url = Annotated[str, Query(max_length=4096)]
Offset = Annotated[int, Query(ge=0, le=MOST_OFFSET)]


class Shape(NamedTuple):
    body: Any
    answer: Any
    status: int


SHAPES: dict[str, Shape] = {}  # by operation id


class Body(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Paged(msgspec.Struct, Generic[T]):
    items: list[T]
    total: int
    next_offset: int | None  # None on the last page


@dataclass
class Paging:
    limit: Annotated[int, Query(ge=1, le=MOST_ITEMS)] = 50
    offset: Offset = 0

    def cut(self, items: Sequence[T]) -> Sequence[T]:
        return items[self.offset : self.offset + self.limit]

    def of(self, items: Sequence[T], total: int) -> Paged[T]:
        end = self.offset + self.limit
        return Paged(list(items), total, end if end < total else None)


ThePaging = Annotated[Paging, Depends()]


class Routes(APIRouter):
    def __init__(self, tag: str) -> None:
        super().__init__(prefix="/api", tags=[tag])

    def on(self, method: str, path: str, status: int = 200) -> Callable[[Handler], Handler]:
        """The handler's parameter `body` is read from JSON. The rest are FastAPI's. It stays a plain function."""

        def register(handler: Handler) -> Handler:
            signature = inspect.signature(handler)
            parameters = {n: p.replace(kind=p.KEYWORD_ONLY) for n, p in signature.parameters.items()}
            body = parameters.pop("body").annotation if "body" in parameters else None
            parameters["request"] = inspect.Parameter("request", inspect.Parameter.KEYWORD_ONLY, annotation=Request)

            def endpoint(request: Request, **arguments: Any) -> Response:
                if body:
                    arguments["body"] = read_body(request, body)
                if "request" in signature.parameters:
                    arguments["request"] = request
                return json_response(handler(**arguments), status)

            endpoint.__signature__ = inspect.Signature(list(parameters.values()))  # type: ignore[attr-defined]
            summary, _, more = inspect.cleandoc(handler.__doc__ or "").partition("\n\n")
            name = handler.__name__
            self.add_api_route(path, endpoint, methods=[method], operation_id=name, summary=summary, description=more)
            SHAPES[name] = Shape(body, signature.return_annotation, status)
            return handler

        return register


def _number(text: str) -> int | float:
    """In JSON Schema, 3.0 is an integer."""
    if not isfinite(number := float(text)):
        raise msgspec.ValidationError("a number is out of range")
    return int(number) if number.is_integer() else number


_decode = msgspec.json.Decoder(float_hook=_number).decode


def read_body(request: Request, type_: type[T]) -> T:
    """No body at all stands for an empty object."""
    body: bytes = request.state.body
    if body and request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise Refusal(415, "send the body as application/json")
    try:
        return msgspec.convert(_decode(body.removeprefix(BOM_UTF8) or b"{}"), type_)
    except (msgspec.DecodeError, UnicodeDecodeError, OverflowError) as error:
        raise Refusal(400, str(error)) from None
    except RecursionError:
        raise Refusal(400, "the JSON is nested too deeply") from None


def json_response(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")


@contextmanager
def looking_up() -> Iterator[None]:
    """What an operation refuses here is a thing that does not exist."""
    try:
        yield
    except StoreError:
        raise
    except UserError as error:
        raise Refusal(404, str(error)) from None
