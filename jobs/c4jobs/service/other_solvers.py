"""The routes of two public solvers, so that frontends written for them work with only the host changed."""

from fastapi import FastAPI, Request
from pydantic import BaseModel, ConfigDict, Field

from c4book.analysis.report import rank
from c4jobs.service.boards import OfferedBoards
from c4jobs.service.pool import SearchPool
from c4jobs.service.questions import ReadingQuestion
from c4solver import Bounds, GameOverError, SearchStoppedError

FULL_COLUMN = 100


class GamesolverQuestion(ReadingQuestion):
    model_config = ConfigDict(extra="ignore")  # Frontends add parameters of their own, to get past caches.

    pos: str = ""


class LudolabQuestion(ReadingQuestion):
    model_config = ConfigDict(extra="ignore")

    position: str = ""
    level: int = Field(10, ge=1, le=10)


class GamesolverScores(BaseModel):
    pos: str
    score: list[int]


class LudolabMove(BaseModel):
    move: str
    score: float


def add_routes(app: FastAPI, boards: OfferedBoards, pool: SearchPool) -> None:
    @app.get("/solve", openapi_extra=GamesolverQuestion.as_query())
    async def gamesolver(request: Request) -> GamesolverScores:
        """The exact score of each column, with 100 for a full one."""
        asked = GamesolverQuestion.from_query(request)
        columns = await exact_columns(request, asked, asked.pos)
        return GamesolverScores(pos=asked.pos, score=[bounds.low if bounds else FULL_COLUMN for bounds in columns])

    @app.get("/solve/connect4", openapi_extra=LudolabQuestion.as_query())
    async def ludolab(request: Request) -> list[LudolabMove]:
        """The exact score of each column that is not full, best first. Every level gets the same answer."""
        asked = LudolabQuestion.from_query(request)
        columns = await exact_columns(request, asked, asked.position)
        playable = {column: bounds for column, bounds in enumerate(columns, 1) if bounds}
        ranking = rank(boards.analyst(asked.board).geometry, playable, {}, [])
        return [LudolabMove(move=str(column), score=playable[column].low) for column in ranking]

    async def exact_columns(request: Request, asked: ReadingQuestion, written: str) -> list[Bounds | None]:
        analyst = boards.analyst(asked.board)
        position = asked.read(written, analyst.geometry).position
        if position.finished:
            raise GameOverError("the game is over, so no column has a score")
        known = analyst.lookup(position)
        if not known.settled():
            known = await pool.run(request, lambda stop: analyst.scores(position, stop=stop))
        if not known.settled():
            raise SearchStoppedError("the exact scores were not proven in time: ask again, or /api/analysis for bounds")
        return known.columns
