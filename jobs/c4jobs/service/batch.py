"""Scores many positions for one request, without holding up the requests around it."""

from c4book.analysis import Analyst
from c4jobs.service.answers import BareScores
from c4jobs.service.batch_body import BatchBody
from c4jobs.service.problems import Problem
from c4jobs.service.turns import in_turns
from c4solver import InputError, Position, Stop


class BatchScorer:
    """Each entry is turned into JSON as it comes, since doing all at the end would stall the event loop."""

    def __init__(self, analyst: Analyst, body: BatchBody) -> None:
        self._analyst, self._body, self._exact = analyst, body, not body.asked.wdl
        self._entries: list[bytes] = []
        self.unsettled: dict[int, Position] = {}

    async def look_up(self) -> None:
        asked = self._body.asked
        async for index, entry in in_turns(enumerate(asked.positions)):
            try:
                position = asked.read(self._body.restored(entry), self._analyst.geometry).position
            except InputError as error:
                self._entries.append(Problem.of(error).json())
                continue
            known = self._analyst.lookup(position)
            self._entries.append(BareScores.of(known).json())
            if not known.settled(self._exact):
                self.unsettled[index] = position

    def search(self, stop: Stop) -> None:
        for index, position in self.unsettled.items():
            if stop.is_set():
                break
            self._entries[index] = BareScores.of(self._analyst.scores(position, exact=self._exact, stop=stop)).json()

    def json(self) -> bytes:
        return b"[%b]" % b",".join(self._entries)
