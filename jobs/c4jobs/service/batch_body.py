"""Reads a batch's JSON a position at a time.

Decoded at once, 4 MB of small arrays or objects would take 180 MB, and stop every other request meanwhile. So the
arrays and objects among the positions are cut out first. That leaves an outline of few values, which is decoded now:

    {"positions": ["4453", [[0, 0], [1, 2]], {"board": []}]}   ->   {"positions": ["4453", [0], [1]]}

The parts are decoded one by one as their turn comes, and only if they are short enough to be a position.
"""

import json
import re
from dataclasses import dataclass

from fastapi import Request

from c4jobs.service.problems import BodyTooLargeError
from c4jobs.service.questions import MAX_BATCH, BatchQuestion
from c4jobs.service.turns import in_turns
from c4solver import InputError, NotationError
from c4solver.notation import MAX_RECORD

MAX_BODY_BYTES = 4 << 20

_OUTLINE_DEPTH = 2  # the body's object, and the list of positions in it
_MAX_OUTLINE_COMMAS = MAX_BATCH + len(BatchQuestion.model_fields)
_STRING_OR_BRACKET = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|(?P<opens>[\[{])|(?P<closes>[\]}])|\Z', re.DOTALL)


@dataclass(frozen=True, slots=True)
class BatchBody:
    asked: BatchQuestion
    parts: list[bytes]

    @classmethod
    async def of(cls, request: Request) -> "BatchBody":
        outline, parts = await _cut(await _receive(request))
        try:
            fields = json.loads(outline)
        except ValueError as error:
            reason = error.msg if isinstance(error, json.JSONDecodeError) else error  # Its place is in the outline.
            raise InputError(f"the body is not valid JSON: {reason}") from None
        if not isinstance(fields, dict):
            raise InputError('the body must be a JSON object, such as {"positions": ["4453"]}')
        return cls(BatchQuestion.from_fields(fields), parts)

    def restored(self, entry: object) -> object:
        """One of the positions in the outline, as it was sent."""
        if not isinstance(entry, list):
            return entry
        part = self.parts[entry[0]]
        if len(part) > MAX_RECORD:
            raise NotationError(f"a position has at most {MAX_RECORD:,} characters of JSON")
        try:
            return json.loads(part)
        except (ValueError, RecursionError) as error:
            raise NotationError(f"the position is not valid JSON: {error}") from None


async def _receive(request: Request) -> bytes:
    body, announced = bytearray(), int(request.headers.get("content-length", 0))
    async for chunk in request.stream():
        body += chunk
        if max(len(body), announced) > MAX_BODY_BYTES:
            raise BodyTooLargeError(f"a body has at most {MAX_BODY_BYTES >> 20} MB: send the positions in parts")
    return bytes(body)


async def _cut(body: bytes) -> tuple[bytes, list[bytes]]:
    """The outline and the parts. Whether they are valid JSON shows when they are decoded."""
    outline, parts = bytearray(), list[bytes]()
    depth = commas = cut_at = scanned = 0
    async for mark in in_turns(_STRING_OR_BRACKET.finditer(body)):
        if depth <= _OUTLINE_DEPTH:
            commas += body.count(b",", scanned, mark.start())
            if max(commas, len(parts)) > _MAX_OUTLINE_COMMAS:
                raise InputError(f"a batch has at most {MAX_BATCH} positions, and few other fields")
        scanned = mark.end()
        if mark.lastgroup == "opens":
            depth += 1
            if depth == _OUTLINE_DEPTH + 1:
                outline += b"%b[%d]" % (body[cut_at : mark.start()], len(parts))
                cut_at = mark.start()
        elif mark.lastgroup == "closes":
            depth -= 1
            if depth == _OUTLINE_DEPTH:
                parts.append(body[cut_at:scanned])
                cut_at = scanned
    if depth:
        raise InputError("the body is not valid JSON: its brackets do not match")
    return bytes(outline + body[cut_at:]), parts
