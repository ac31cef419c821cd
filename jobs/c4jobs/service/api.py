"""The routes under /api. What needs no search is answered on the event loop, and never waits for the pool."""

from functools import partial, reduce

from fastapi import FastAPI, Request, Response

from c4book.analysis import Analysis, Analyst, Level, Review
from c4book.reasons import Reason
from c4jobs.service.answers import BareScores, BoardList, BookDetails, Health, MoveReply, PositionCheck
from c4jobs.service.batch import BatchScorer
from c4jobs.service.batch_body import BatchBody
from c4jobs.service.boards import OfferedBoards
from c4jobs.service.events import EventStream, StreamedSearch, single_event
from c4jobs.service.pool import SearchPool
from c4jobs.service.problems import Problem, StoppingError
from c4jobs.service.questions import (
    AnalysisQuestion,
    BatchQuestion,
    BoardQuestion,
    MoveQuestion,
    PositionQuestion,
    ReasonQuestion,
    ReviewQuestion,
)
from c4solver import InputError, Position, Setup


def add_routes(app: FastAPI, boards: OfferedBoards, pool: SearchPool) -> None:
    def posed(asked: PositionQuestion) -> tuple[Analyst, Setup]:
        analyst = boards.analyst(asked.board)
        return analyst, asked.setup(analyst.geometry)

    @app.get("/api/health")
    async def health() -> Health:
        """That the service is up, and how busy it is."""
        return Health(pool.searches, pool.threads, pool.capacity)

    @app.get("/api/lookup", response_model=BareScores, openapi_extra=PositionQuestion.as_query())
    async def lookup(request: Request) -> Response:
        """The scores that are known without a search. Beyond the book they are bounds."""
        analyst, setup = posed(PositionQuestion.from_query(request))
        return Response(BareScores.of(analyst.lookup(setup.position)).json(), media_type="application/json")

    @app.get("/api/check", openapi_extra=PositionQuestion.as_query())
    async def check(request: Request) -> PositionCheck:
        """For board editors, to which a wrong position is no failure: an analysis without search, or the problem."""
        asked = PositionQuestion.from_query(request)
        analyst = boards.analyst(asked.board)
        try:
            setup = asked.setup(analyst.geometry)
        except InputError as error:
            return PositionCheck(problem=Problem.of(error))
        return PositionCheck(next(analyst.analyses(setup)), setup.played, setup.turn_assumed)

    @app.get("/api/analysis", openapi_extra=AnalysisQuestion.as_query())
    async def analysis(request: Request) -> Analysis:
        """A position's whole analysis, as `c4book solve --json` prints it."""
        asked = AnalysisQuestion.from_query(request)
        (analyst, setup), seconds, exact = posed(asked), asked.seconds, not asked.wdl
        if not (asked.line or asked.why) and (
            (known := next(analyst.analyses(setup, exact=exact))).complete or not seconds
        ):
            return known
        search = partial(analyst.analyze, setup, exact=exact, line=asked.line, why=asked.why)
        return await pool.run(request, lambda stop: search(stop=stop), seconds)

    @app.get("/api/analysis/stream", response_class=EventStream, openapi_extra=AnalysisQuestion.as_query())
    async def analysis_stream(request: Request) -> EventStream:
        """An analysis each time that more is proven, and then an event named `done`."""
        asked = AnalysisQuestion.from_query(request)
        (analyst, setup), seconds = posed(asked), asked.seconds
        analyses = partial(analyst.analyses, setup, exact=not asked.wdl, line=asked.line, why=asked.why)

        def is_complete(answer: Analysis) -> bool:
            if asked.why and not (answer.reason or answer.finished):
                return False
            return answer.complete and (not asked.line or reduce(Position.play, answer.line, setup.position).finished)

        if is_complete(known := next(analyses())):
            return single_event(known)
        return await StreamedSearch(pool, lambda stop: analyses(stop=stop), is_complete).start(request, seconds)

    @app.get("/api/reason", openapi_extra=ReasonQuestion.as_query())
    async def reason(request: Request) -> Reason | None:
        """Why a position has its value, without scoring its columns. Null if it is finished, or not proven in time."""
        asked = ReasonQuestion.from_query(request)
        analyst, setup = posed(asked)
        explain = partial(analyst.reason, setup, exact=not asked.wdl)
        return await pool.run(request, lambda stop: explain(stop=stop), asked.seconds)

    @app.get("/api/move", openapi_extra=MoveQuestion.as_query())
    async def move(request: Request) -> MoveReply:
        """The column that an opponent of some level plays."""
        asked = MoveQuestion.from_query(request)
        (analyst, setup), level = posed(asked), Level.named(asked.level)
        choose = partial(analyst.move, setup, level, seed=asked.seed)
        column = await pool.run(request, lambda stop: choose(stop=stop), asked.seconds)
        if pool.closed and not column.proven:  # It was cut short, and a weaker move would stay in the game.
            raise StoppingError
        return MoveReply(int(column), level, column.proven)

    @app.get("/api/review", openapi_extra=ReviewQuestion.as_query())
    async def review(request: Request) -> Review:
        """A grade for each move of a game, as `c4book review --json` prints it."""
        asked = ReviewQuestion.from_query(request)
        analyst, game = posed(asked)
        return await pool.run(request, lambda stop: analyst.review(game, stop=stop), asked.seconds)

    @app.get("/api/review/stream", response_class=EventStream, openapi_extra=ReviewQuestion.as_query())
    async def review_stream(request: Request) -> EventStream:
        """A review each time that more moves are graded, and then an event named `done`."""
        asked = ReviewQuestion.from_query(request)
        analyst, game = posed(asked)
        reviews = StreamedSearch(pool, lambda stop: analyst.reviews(game, stop=stop), lambda last: last.complete)
        return await reviews.start(request, asked.seconds)

    @app.post("/api/batch", response_model=list[BareScores | Problem], openapi_extra=BatchQuestion.as_body())
    async def batch(request: Request) -> Response:
        """The scores of many positions, searched in order while the time lasts. A bad one spoils only its own entry."""
        body = await BatchBody.of(request)
        scorer, seconds = BatchScorer(boards.analyst(body.asked.board), body), body.asked.seconds
        await scorer.look_up()
        if scorer.unsettled and seconds:
            await pool.run(request, scorer.search, seconds)
        return Response(scorer.json(), media_type="application/json")

    @app.get("/api/book", openapi_extra=BoardQuestion.as_query())
    async def book(request: Request) -> BookDetails | None:
        """The book that is served for a board; null if there is none."""
        return BookDetails.of(boards.analyst(BoardQuestion.from_query(request).board).book)

    @app.get("/api/boards")
    async def offered_boards() -> BoardList:
        """The sizes of board that may be asked about."""
        return boards.describe()
