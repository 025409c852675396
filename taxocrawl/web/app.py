"""The application: the guard, the API, the screens, and what is shown for an error."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.routing import Route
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
    problem, path = problem_of(error), request.scope["path"]
    if path.startswith(("/api/", "/parts/")):
        response = json_response(Failure(problem), problem.status)
    else:
        response = render_problem(request, problem)
    response.headers.update(HEADERS)  # the answer to a fault does not pass the guard
    if problem.status == 405:  # the router would name the methods of only one of a path's routes
        routes = (route for router in api.ROUTERS + screens.ROUTERS for route in router.routes)
        fitting = (route for route in routes if isinstance(route, Route) and route.path_regex.match(path))
        response.headers["Allow"] = ", ".join(sorted({m for route in fitting for m in route.methods or ()})) or "GET"
    if problem.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
