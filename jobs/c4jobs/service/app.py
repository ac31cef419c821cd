"""Puts the routes, the page and the guards around them together."""

from http import HTTPStatus
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.requests import ClientDisconnect

from c4jobs.service import api, other_solvers
from c4jobs.service.boards import OfferedBoards
from c4jobs.service.origins import OriginGuard, OriginPolicy
from c4jobs.service.pool import SearchPool
from c4jobs.service.problems import KINDS, Problem, refusal
from c4solver import C4Error

PAGE = Path(__file__).parents[1] / "page"


def create_app(boards: OfferedBoards, pool: SearchPool, origins: OriginPolicy) -> FastAPI:
    app = FastAPI(
        title="c4book",
        summary="Proven Connect Four scores. Columns count from 1, and scores are those of the side to move.",
        version=version("c4book"),
        docs_url=None,  # FastAPI's two documentation pages load their scripts from other hosts.
        redoc_url=None,
        responses={
            "4XX": {"model": Problem, "description": "Bad input, or a request that is not allowed"},
            503: {"model": Problem, "description": "No search thread was free, or not for long enough"},
        },
        exception_handlers={**dict.fromkeys(KINDS, _refuse), ClientDisconnect: _nobody_listens},
    )
    # The guard is added last, so it comes first. Every page that gets past it may read the answers.
    app.add_middleware(
        CORSMiddleware,
        allow_origins=["*"],
        allow_methods=["GET", "POST"],
        allow_private_network=True,
        expose_headers=["Retry-After"],
    )
    app.add_middleware(OriginGuard, policy=origins)
    api.add_routes(app, boards, pool)
    other_solvers.add_routes(app, boards, pool)
    app.mount("/page", StaticFiles(directory=PAGE))

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(PAGE / "index.html")

    return app


async def _refuse(_: Request, error: C4Error) -> Response:
    return refusal(error)


async def _nobody_listens(_: Request, error: ClientDisconnect) -> Response:
    return Response(status_code=HTTPStatus.BAD_REQUEST)
