"""Puts the routes and the page together, and is the one place where errors become statuses."""

from http import HTTPStatus
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from c4book.analysis import Analyst
from c4jobs.service import api, other_solvers
from c4jobs.service.answers import Problem
from c4jobs.service.pool import BusyError, SearchPool
from c4jobs.service.questions import MAX_BODY_BYTES
from c4solver import InputError, SearchStoppedError

PAGE = Path(__file__).parents[1] / "page"


def create_app(analyst: Analyst, pool: SearchPool) -> FastAPI:
    app = FastAPI(
        title="c4book",
        summary="Proven Connect Four scores. Columns count from 1, and scores are those of the side to move.",
        version=version("c4book"),
        docs_url=None,  # FastAPI's two documentation pages load their scripts from other hosts.
        redoc_url=None,
        max_body_size=MAX_BODY_BYTES,
        responses={
            "4XX": {"model": Problem, "description": "Bad input"},
            503: {"model": Problem, "description": "No search thread was free, or not for long enough"},
        },
        exception_handlers={
            InputError: _bad_input,
            RequestValidationError: _bad_parameter,
            BusyError: _try_again,
            SearchStoppedError: _try_again,
        },
    )
    # No route changes anything or takes credentials, so pages on any origin may call them all.
    app.add_middleware(
        CORSMiddleware, allow_origins=["*"], allow_methods=["GET", "POST"], expose_headers=["Retry-After"]
    )
    api.add_routes(app, analyst, pool)
    other_solvers.add_routes(app, analyst, pool)
    app.mount("/page", StaticFiles(directory=PAGE))

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(PAGE / "index.html")

    return app


async def _bad_input(_: Request, error: InputError) -> Response:
    return _refusal(HTTPStatus.BAD_REQUEST, error)


async def _bad_parameter(request: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    *_, name = (part for part in first["loc"] if isinstance(part, str))
    if name == "body":
        return _refusal(HTTPStatus.BAD_REQUEST, "the body must be a JSON object, with Content-Type: application/json")
    reason = "there is no such parameter" if first["type"] == "extra_forbidden" else first["msg"]
    return _refusal(HTTPStatus.BAD_REQUEST, f'"{name}": {reason}')


async def _try_again(_: Request, error: Exception) -> Response:
    return _refusal(HTTPStatus.SERVICE_UNAVAILABLE, error, {"Retry-After": "1"})


def _refusal(status: int, cause: object, headers: dict[str, str] | None = None) -> Response:
    return Response(Problem.of(cause).json(), status, headers, "application/json")
