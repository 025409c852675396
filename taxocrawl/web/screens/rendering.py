"""Templates, in which every value is escaped, and the few ways in which they write values."""

import re
import time
from datetime import UTC, datetime
from typing import Any
from urllib.parse import unquote, urlencode

import jinja2
from fastapi import Request
from fastapi.responses import HTMLResponse
from markupsafe import Markup

from taxocrawl.web.errors import Problem

# Control codes, and those that would reorder the text around them
_UNSHOWN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNITS = ((86400, "d"), (3600, "h"), (60, "min"), (1, "s"))


def link(path: str, **parameters: object) -> str:
    """Parameters that are empty, zero or false are left out."""
    query = urlencode({name: value for name, value in parameters.items() if value}, errors="replace")
    return f"{path}?{query}" if query else path


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def ago(at: float) -> str:
    seconds = time.time() - at
    if seconds < 5:
        return "just now"
    size, unit = next((size, unit) for size, unit in _UNITS if seconds >= size * 1.5)
    return f"{round(seconds / size)} {unit} ago"


def _shown(value: Any) -> Any:
    return _UNSHOWN.sub(" ", value) if isinstance(value, str) and not isinstance(value, Markup) else value


_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("taxocrawl.web"),
    autoescape=True,
    finalize=_shown,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals["link"] = link
_templates.filters.update(
    counted=counted,
    ago=ago,
    number=lambda value: f"{value:,}",
    percent=lambda share: f"{share:.0%}",
    score=lambda value: f"{value:.2f}",
    sentence=lambda text: text[:1].upper() + text[1:],
    iso=lambda at: datetime.fromtimestamp(at, UTC).isoformat(timespec="seconds"),
    address=lambda url: unquote(url.partition("://")[2]),
)


def compile_templates() -> None:
    """So that no screen is slow the first time."""
    for name in _templates.list_templates():
        _templates.get_template(name)


def render_part(request: Request, template: str, code: int = 200, /, **values: Any) -> HTMLResponse:
    token = getattr(request.state, "token", None)
    values |= {"token": token, "can_write": bool(token and not token.read_only)}
    return HTMLResponse(_templates.get_template(template).render(values), code)


def render(request: Request, template: str, code: int = 200, /, **values: Any) -> HTMLResponse:
    """A whole screen, with its navigation."""
    catalog = request.app.state.desk.workspace.catalog
    frame = {"open_proposals": len(catalog.proposals.open()), "seen": request.state.seen}
    return render_part(request, template, code, **frame, **values)


def render_problem(request: Request, problem: Problem) -> HTMLResponse:
    """It reads nothing from the store, which may be the problem."""
    is_inside = hasattr(request.state, "token")
    template = "problem.html" if is_inside else "sign_in.html"
    return render_part(request, template, problem.status, problem=problem, open_proposals=0, seen="")
