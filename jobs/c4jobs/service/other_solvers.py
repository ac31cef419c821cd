"""The routes of two public solvers, so that frontends written for them work with only the host changed."""

from typing import Annotated

from fastapi import FastAPI, Query, Request
from pydantic import BaseModel

from c4book.analysis import Analyst
from c4book.analysis.report import rank
from c4jobs.service.answers import settled
from c4jobs.service.pool import SearchPool
from c4solver import Bounds, GameOverError, SearchStoppedError, read_position
from c4solver.geometry import STANDARD

FULL_COLUMN = 100


class GamesolverScores(BaseModel):
    pos: str
    score: list[int]


class LudolabMove(BaseModel):
    move: str
    score: float


def add_routes(app: FastAPI, analyst: Analyst, pool: SearchPool) -> None:
    @app.get("/solve")
    async def gamesolver(request: Request, pos: str = "") -> GamesolverScores:
        """The exact score of each column, with 100 for a full one."""
        columns = await exact_columns(request, pos)
        return GamesolverScores(
            pos=pos, score=[columns[c].low if c in columns else FULL_COLUMN for c in STANDARD.columns]
        )

    @app.get("/solve/connect4")
    async def ludolab(
        request: Request, position: str = "", level: Annotated[int, Query(ge=1, le=10)] = 10
    ) -> list[LudolabMove]:
        """The exact score of each column that is not full, best first. Every level gets the same answer."""
        columns = await exact_columns(request, position)
        return [LudolabMove(move=str(column), score=columns[column].low) for column in rank(STANDARD, columns, {}, [])]

    async def exact_columns(request: Request, moves: str) -> dict[int, Bounds]:
        position = read_position(moves).position
        if position.finished:
            raise GameOverError("the game is over, so no column has a score")
        columns = analyst.lookup(position).columns
        if not settled(columns):
            columns = await pool.run(request, lambda stop: analyst.columns(position, stop=stop))
        if not settled(columns):
            raise SearchStoppedError("the exact scores were not proven in time: ask again, or /api/analysis for bounds")
        return {column: bounds for column, bounds in enumerate(columns, 1) if bounds}
