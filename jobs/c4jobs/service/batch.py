"""Scores many positions for one request, without holding up the requests around it."""

import asyncio

from c4book.analysis import Analyst
from c4jobs.service.answers import Problem, Scores, settled
from c4jobs.service.questions import BatchQuestion
from c4solver import InputError, Position, Stop

_LOOKUPS_PER_TURN = 32


class Batch:
    """Each entry is turned into JSON as it comes, since doing all at the end would stall the event loop."""

    def __init__(self, analyst: Analyst, asked: BatchQuestion) -> None:
        self._analyst, self._asked, self._exact = analyst, asked, not asked.wdl
        self._entries: list[bytes] = []
        self.unsettled: dict[int, Position] = {}

    async def look_up(self) -> None:
        for index, given in enumerate(self._asked.positions):
            if index % _LOOKUPS_PER_TURN == 0:
                await asyncio.sleep(0)
            try:
                position = self._asked.read(given).position
            except InputError as error:
                self._entries.append(Problem.of(error).json())
                continue
            known = self._analyst.lookup(position)
            self._entries.append(Scores.of(known).json())
            if not settled(known.columns, self._exact):
                self.unsettled[index] = position

    def search(self, stop: Stop) -> None:
        for index, position in self.unsettled.items():
            if stop.is_set():
                break
            self._entries[index] = Scores.of(self._analyst.scores(position, exact=self._exact, stop=stop)).json()

    def json(self) -> bytes:
        return b"[%b]" % b",".join(self._entries)
