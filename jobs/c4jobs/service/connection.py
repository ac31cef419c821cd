"""What one client's connection may cost: uvicorn sets no limit on a request's headers, or on the wait for them."""

import asyncio
from collections import deque

from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol, RequestResponseCycle

from c4jobs.service.problems import HeadTooLargeError, TooSlowError, refusal
from c4solver import C4Error

MAX_HEAD_BYTES = 64 << 10
MAX_PIPELINED = 1_000
PATIENCE_SECONDS = 10
_LEAST_BYTES_A_SECOND = 4 << 10


class LimitedConnection(HttpToolsProtocol):
    """Its patience runs down each second in which the client is the one to act, and bytes that move restore it.

    So a large body may take its time over a slow link, while a byte now and then keeps nothing open.
    """

    _patience: float = PATIENCE_SECONDS
    _head_bytes = 0  # Counts a chunked body's trailers too.
    _half_sent = _refused = False

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._unanswered = deque[RequestResponseCycle]()
        self._clock = self.loop.call_later(1, self._tick)

    def connection_lost(self, exc: Exception | None) -> None:
        self._clock.cancel()
        self._abandon_requests()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        while data and not self._refused and not self.transport.is_closing():
            if not (room := MAX_HEAD_BYTES - self._head_bytes):
                self._refuse(HeadTooLargeError(f"the address and headers have at most {MAX_HEAD_BYTES >> 10} KB"))
                return
            piece, data = data[:room], data[room:]
            self._head_bytes += len(piece)
            super().data_received(piece)
            if len(self._unanswered) > MAX_PIPELINED:
                self.transport.abort()

    def on_message_begin(self) -> None:
        self._half_sent = True
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._head_bytes = 0
        super().on_headers_complete()
        self._unanswered.append(self.cycle)

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        self._patience = min(self._patience + len(body) / _LEAST_BYTES_A_SECOND, PATIENCE_SECONDS)
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._half_sent = False
        super().on_message_complete()

    def on_response_complete(self) -> None:
        self._patience = PATIENCE_SECONDS + self.transport.get_write_buffer_size() / _LEAST_BYTES_A_SECOND
        self._unanswered.popleft()
        super().on_response_complete()

    @property
    def _owes_answer(self) -> bool:
        """Whether a whole request has come, and its answer is not yet written."""
        return bool(self._unanswered) and not self._unanswered[0].more_body

    def _tick(self) -> None:
        self._clock = self.loop.call_later(1, self._tick)
        if self._owes_answer and not self.flow.write_paused:
            return
        self._patience -= 1
        if self._patience > 0:
            return
        if self._half_sent and not self._refused and not self.transport.is_closing():
            self._refuse(TooSlowError(f"the rest of the request did not come within {PATIENCE_SECONDS} seconds"))
        else:
            self.transport.abort()

    def _refuse(self, error: C4Error) -> None:
        """Answers, and then drops what more comes: closing on unread bytes would reset the connection unanswered."""
        self._refused = True
        if self._owes_answer:
            self.transport.abort()
            return
        self._abandon_requests()
        response = refusal(error)
        headers = b"".join(b"%b: %b\r\n" % header for header in [*response.raw_headers, (b"connection", b"close")])
        self.transport.writelines([STATUS_LINE[response.status_code], headers, b"\r\n", response.body])
        self.transport.write_eof()

    def _abandon_requests(self) -> None:
        """Tells the routes that their client has left. uvicorn tells only that of the request which came last."""
        for request in self._unanswered:
            request.disconnected = True
            request.message_event.set()
