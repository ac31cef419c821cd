"""What a request may ask. An unknown parameter is refused, since ignoring it would answer another question.

The routes read these themselves. FastAPI takes longer to gather parameters than the book does to answer, and its time
grows with the square of their number.
"""

import math
from typing import Annotated, Any, Self
from urllib.parse import parse_qsl

from fastapi import Request
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from c4book.analysis import parse_time
from c4solver import InputError, Notation, Setup, read_position
from c4solver.geometry import Geometry
from c4solver.notation import play_moves

MAX_BATCH = 10_000

Word = Annotated[str, StringConstraints(max_length=100)]
OnlyOutcomes = Annotated[bool, Field(description="Prove only win, draw or loss, which is faster.")]


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    @classmethod
    def from_query(cls, request: Request) -> Self:
        try:
            pairs = parse_qsl(request.scope["query_string"].decode(), keep_blank_values=True, errors="strict")
        except UnicodeDecodeError:
            raise InputError("the parameters are not UTF-8: encode them as that") from None
        fields: dict[str, str] = {}
        for name, value in pairs:
            if fields.setdefault(name, value) != value:
                raise InputError(f'"{name}" is given twice, with different values')
        return cls.from_fields(fields)

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self:
        known = cls.__pydantic_fields__
        for name in fields:
            if name not in known and cls.model_config["extra"] == "forbid":
                raise InputError(f'"{name}": there is no such parameter')
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f'"{first["loc"][0]}": {first["msg"]}') from None

    @classmethod
    def as_query(cls) -> dict[str, Any]:
        """The fields, as OpenAPI describes a query."""
        fields = cls.model_json_schema()["properties"]
        return {"parameters": [{"name": name, "in": "query", "schema": schema} for name, schema in fields.items()]}

    @classmethod
    def as_body(cls) -> dict[str, Any]:
        """The fields, as OpenAPI describes a body."""
        return {"requestBody": {"required": True, "content": {"application/json": {"schema": cls.model_json_schema()}}}}


class BoardQuestion(Question):
    board: Word | None = Field(None, description="Columns x rows, such as 8x7: one of those that /api/boards lists.")


class ReadingQuestion(BoardQuestion):
    """Says how its positions are to be read."""

    notation: Word | None = Field(None, description=f"{', '.join(Notation)}. Needed only where it cannot be told.")
    to_move: Word | None = Field(None, description="Whose turn it is, red or yellow, where the counts leave it open.")
    zero_based: bool = Field(False, description="Read digits as columns from 0. Answers always count from 1.")

    def read(self, position: object, geometry: Geometry) -> Setup:
        return read_position(
            position, zero_based=self.zero_based, to_move=self.to_move, notation=self.notation, board=geometry
        )


class TimedQuestion(Question):
    time: Word | None = Field(None, description="Seconds, fast, standard or deep; at most the service's limit.")

    @property
    def seconds(self) -> float:
        return math.inf if self.time is None else parse_time(self.time)


class PositionQuestion(ReadingQuestion):
    pos: str = Field("", description="Moves such as 4453, or a grid, in any notation that `c4book solve` reads.")
    then: str = Field("", description="Moves to play from there.")

    def setup(self, geometry: Geometry) -> Setup:
        setup = self.read(self.pos, geometry)
        return play_moves(setup, self.then, zero_based=self.zero_based) if self.then else setup


class AnalysisQuestion(TimedQuestion, PositionQuestion):
    wdl: OnlyOutcomes = False
    line: bool = Field(False, description="Follow best play to the end of the game.")
    why: bool = Field(False, description="Add the reason for the result, once the scores are done.")


class ReasonQuestion(TimedQuestion, PositionQuestion):
    wdl: OnlyOutcomes = False


class MoveQuestion(TimedQuestion, PositionQuestion):
    level: Word = Field("perfect", description="easy, medium, hard or perfect.")
    seed: int | None = Field(None, description="The same seed gives the same move in the same position.")


class ReviewQuestion(TimedQuestion, PositionQuestion):
    pass


class BatchQuestion(TimedQuestion, ReadingQuestion):
    positions: list[Any] = Field(max_length=MAX_BATCH, description="Each is text as in `pos`, or an array of cells.")
    wdl: OnlyOutcomes = False
