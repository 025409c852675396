"""The one form that every error takes."""

import msgspec
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from catalog.store import StoreError
from catalog.versions import Conflict
from taxonomy.errors import UserError
from taxonomy.text import one_line

# Status -> its code, and what it means
CODES = {
    400: ("malformed", "The request does not fit this description."),
    401: ("no-token", "The token is missing, wrong or revoked."),
    403: ("forbidden", "The token is read-only, or the Host or Origin is foreign."),
    404: ("not-found", "There is no such thing."),
    405: ("wrong-method", "The path does not take this method."),
    409: ("conflict", "Someone else changed the same thing first, or the same job is running."),
    413: ("too-large", "The request is over the size limit."),
    415: ("not-json", "The body is not sent as application/json."),
    422: ("refused", "The request is well formed, but cannot be carried out. Nothing was changed."),
    429: ("busy", "Too many slow requests are under way."),
    500: ("fault", "A fault of the server's. Its log has the details."),
    503: ("no-store", "Redis is full or does not answer."),
}
_LONGEST_MESSAGE = 1000


class Problem(msgspec.Struct):
    status: int
    code: str
    message: str


class Failure(msgspec.Struct):
    error: Problem


class Refusal(UserError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def problem_of(error: Exception) -> Problem:
    message = str(error)
    match error:
        case Refusal():
            status = error.status
        case Conflict():
            status = 409
        case StoreError():
            status = 503
        case UserError():
            status = 422
        case RequestValidationError():
            first = error.errors()[0]
            status, message = 400, f"{first['loc'][-1]}: {first['msg']}"
        case HTTPException() if error.status_code in CODES:
            status, message = error.status_code, CODES[error.status_code][1]
        case _:
            status, message = 500, CODES[500][1]
    return Problem(status, CODES[status][0], one_line(message[:_LONGEST_MESSAGE]))
