"""The application: the guard, the API, the screens, and what is shown for an error."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.staticfiles import StaticFiles

from taxocrawl.web import api, screens
from taxocrawl.web.api.routing import json_response
from taxocrawl.web.desk import Desk
from taxocrawl.web.errors import Failure, problem_of
from taxocrawl.web.guard import HEADERS, Guard
from taxocrawl.web.screens.rendering import compile_templates, render_problem
from taxonomy.errors import UserError


def create_app(desk: Desk, hosts: Collection[str] = ()) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        compile_templates()
        desk.upkeep.start()
        yield
        desk.upkeep.stop()
        desk.jobs.stop_all()

    app = FastAPI(lifespan=lifespan, openapi_url=None, redirect_slashes=False)
    app.state.desk = desk
    for router in api.ROUTERS:
        app.include_router(router)
    for router in screens.ROUTERS:
        app.include_router(router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (UserError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(Guard, hosts=hosts, find_token=desk.find_token, refuse=_refuse)
    app.state.description = api.describe()
    return app


def _refuse(request: Request, error: Exception) -> Response:
    problem = problem_of(error)
    if request.scope["path"].startswith(("/api/", "/parts/")):
        response = json_response(Failure(problem), problem.status)
    else:
        response = render_problem(request, problem)
    response.headers.update(HEADERS)  # the answer to a fault does not pass the guard
    response.headers.update(getattr(error, "headers", None) or {})
    if problem.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
