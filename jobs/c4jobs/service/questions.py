"""What a request may ask. An unknown parameter is refused, since ignoring it would answer another question."""

import math
from typing import Any, Self
from urllib.parse import parse_qsl

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from c4book.analysis import parse_time
from c4solver import IllegalMoveError, Setup, read_position
from c4solver.notation import read_column

MAX_BATCH = 10_000
MAX_BODY_BYTES = 4 << 20


class Notation(BaseModel):
    model_config = ConfigDict(extra="forbid")

    to_move: str | None = Field(None, description="Whose turn it is, red or yellow, where the counts leave it open.")
    zero_based: bool = Field(False, description="Read digits as columns 0-6. Answers always count from 1.")

    def read(self, position: object) -> Setup:
        return read_position(position, zero_based=self.zero_based, to_move=self.to_move)


class Timed(BaseModel):
    time: str | None = Field(
        None, coerce_numbers_to_str=True, description="Seconds, fast, standard or deep; at most the service's limit."
    )

    @property
    def seconds(self) -> float:
        return math.inf if self.time is None else parse_time(self.time)


class Where(Notation):
    pos: str = Field("", description="Moves such as 4453, or a grid, in any notation that `c4book solve` reads.")
    then: str = Field("", description="Moves to play from there.")

    @classmethod
    def from_query(cls, query: bytes) -> Self:
        try:
            return cls.model_validate(dict(parse_qsl(query.decode(errors="replace"), keep_blank_values=True)))
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from None

    @classmethod
    def parameters(cls) -> list[dict[str, Any]]:
        """The fields, as OpenAPI lists the parameters of a query."""
        fields = cls.model_json_schema()["properties"]
        return [{"name": name, "in": "query", "schema": schema} for name, schema in fields.items()]

    @property
    def setup(self) -> Setup:
        setup = self.read(self.pos)
        for number, move in enumerate(self.then, 1):
            try:
                setup = setup.play(read_column(move, zero_based=self.zero_based))
            except IllegalMoveError as error:
                raise IllegalMoveError(self.then, number, error.reason) from None
        return setup


class AnalysisQuestion(Timed, Where):
    wdl: bool = Field(False, description="Prove only win, draw or loss, which is faster.")
    line: bool = Field(False, description="Follow best play to the end of the game.")


class MoveQuestion(Timed, Where):
    level: str = Field("perfect", description="easy, medium, hard or perfect.")
    seed: int | None = Field(None, description="The same seed gives the same move in the same position.")


class ReviewQuestion(Timed, Where):
    pass


class BatchQuestion(Timed, Notation):
    positions: list[Any] = Field(max_length=MAX_BATCH, description="Each is text as in `pos`, or an array of cells.")
    wdl: bool = Field(False, description="Prove only win, draw or loss, which is faster.")
