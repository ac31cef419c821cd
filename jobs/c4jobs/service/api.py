"""The routes under /api. What needs no search is answered on the event loop, and never waits for the pool."""

from collections.abc import AsyncIterator, Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

from fastapi import FastAPI, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic_core import to_json

from c4book.analysis import Analysis, Analyst, Level, Review
from c4jobs.service.answers import BookDetails, Check, Health, Problem, Reply, Scores
from c4jobs.service.batch import Batch
from c4jobs.service.pool import SearchPool
from c4jobs.service.questions import AnalysisQuestion, BatchQuestion, MoveQuestion, ReviewQuestion, Where
from c4solver import InputError, Stop

_DONE = b"event: done\ndata: {}\n\n"


class EventStream(StreamingResponse):
    """Server-sent events. FastAPI's own class sends the status before the route runs, too early for a refusal."""

    media_type = "text/event-stream"


def add_routes(app: FastAPI, analyst: Analyst, pool: SearchPool) -> None:
    @app.get("/api/health")
    async def health() -> Health:
        """That the service is up, and how busy it is."""
        return Health(pool.searches, pool.threads, pool.capacity)

    # FastAPI takes longer to gather the parameters than the book does to answer, so this route reads its own.
    @app.get("/api/lookup", response_model=Scores, openapi_extra={"parameters": Where.parameters()})
    async def lookup(request: Request) -> Response:
        """The scores that are known without a search. Beyond the book they are bounds."""
        position = Where.from_query(request.scope["query_string"]).setup.position
        return Response(Scores.of(analyst.lookup(position)).json(), media_type="application/json")

    @app.get("/api/check")
    async def check(where: Annotated[Where, Query()]) -> Check:
        """For board editors, to which a wrong position is no failure: an analysis without search, or the problem."""
        try:
            setup = where.setup
        except InputError as error:
            return Check(problem=Problem.of(error))
        return Check(next(analyst.analyses(setup)), setup.played)

    @app.get("/api/analysis")
    async def analysis(request: Request, asked: Annotated[AnalysisQuestion, Query()]) -> Analysis:
        """A position's whole analysis, as `c4book solve --json` prints it."""
        setup, seconds, exact = asked.setup, asked.seconds, not asked.wdl
        if not asked.line and ((known := next(analyst.analyses(setup, exact=exact))).complete or not seconds):
            return known
        search = partial(analyst.analyze, setup, exact=exact, line=asked.line)
        return await pool.run(request, lambda stop: search(stop=stop), seconds)

    @app.get("/api/analysis/stream", response_class=EventStream)
    async def analysis_stream(request: Request, asked: Annotated[AnalysisQuestion, Query()]) -> EventStream:
        """An analysis each time that more is proven, and then an event named `done`."""
        analyses, seconds = partial(analyst.analyses, asked.setup, exact=not asked.wdl, line=asked.line), asked.seconds
        if not asked.line and (known := next(analyses())).complete:
            return EventStream([_event(known) + _DONE])
        return await events(request, lambda stop: analyses(stop=stop), seconds)

    @app.get("/api/move")
    async def move(request: Request, asked: Annotated[MoveQuestion, Query()]) -> Reply:
        """The column that an opponent of some level plays."""
        setup, level = asked.setup, Level.named(asked.level)
        choose = partial(analyst.move, setup, level, seed=asked.seed)
        return Reply(await pool.run(request, lambda stop: choose(stop=stop), asked.seconds), level)

    @app.get("/api/review")
    async def review(request: Request, asked: Annotated[ReviewQuestion, Query()]) -> Review:
        """A grade for each move of a game, as `c4book review --json` prints it."""
        game = asked.setup
        return await pool.run(request, lambda stop: analyst.review(game, stop=stop), asked.seconds)

    @app.get("/api/review/stream", response_class=EventStream)
    async def review_stream(request: Request, asked: Annotated[ReviewQuestion, Query()]) -> EventStream:
        """A review each time that more moves are graded, and then an event named `done`."""
        game = asked.setup
        return await events(request, lambda stop: analyst.reviews(game, stop=stop), asked.seconds)

    @app.post("/api/batch", response_model=list[Scores | Problem])
    async def batch(request: Request, asked: BatchQuestion) -> Response:
        """The scores of many positions, searched in order while the time lasts. A bad one spoils only its own entry."""
        answers, seconds = Batch(analyst, asked), asked.seconds
        await answers.look_up()
        if answers.unsettled and seconds:
            await pool.run(request, answers.search, seconds)
        return Response(answers.json(), media_type="application/json")

    @app.get("/api/book")
    async def book() -> BookDetails | None:
        """The book that is served; null if there is none."""
        book = analyst.book
        return BookDetails(Path(book.name).name, book.depth, book.exact, book.root) if book else None

    async def events(request: Request, search: Callable[[Stop], Iterator[object]], seconds: float) -> EventStream:
        answers = pool.stream(request, search, seconds)
        first = await anext(answers)  # Before the headers go out, so that an error still gets its status.

        async def body() -> AsyncIterator[bytes]:
            yield _event(first)
            async for answer in answers:
                yield _event(answer)
            yield _DONE

        return EventStream(body())


def _event(answer: object) -> bytes:
    return b"data: %b\n\n" % to_json(answer)
