"""What one request may cost the service."""

import json
import re
import select
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from http.client import HTTPResponse
from pathlib import Path

import pytest

from c4jobs.service.batch_body import MAX_BODY_BYTES
from c4jobs.service.connection import MAX_HEAD_BYTES, MAX_PIPELINED, PATIENCE_SECONDS
from c4jobs.service.questions import MAX_BATCH
from serving import HARD, connect

GET = b"GET /api/health HTTP/1.1\r\nHost: localhost\r\n"
POST = b"POST /api/batch HTTP/1.1\r\nHost: localhost\r\n"


def repeated(item, size=MAX_BODY_BYTES - 100):
    return ",".join([item] * (size // (len(item) + 1)))


def batch_of(entries):
    return f'{{"positions": [{entries}]}}'


# The status that each gets, and how to make it.
COSTLY_BODIES = {
    "one long cell": (200, lambda: json.dumps({"positions": [["a" * 20_000] + ["a"] * 12_000]})),
    "one longer cell": (200, lambda: json.dumps({"positions": [["a" * 250_000] + ["a"] * 50_000]})),
    "many long cells": (200, lambda: batch_of(repeated(json.dumps(["a" * 5000] + ["a"] * 990)))),
    "unknown keys": (400, lambda: json.dumps({f"k{number}": 0 for number in range(280_000)})),
    "one long key": (400, lambda: json.dumps({"k" * 4_000_000: 0})),
    "a long time": (400, lambda: json.dumps({"positions": [], "time": "9" * 4_000_000})),
    "numbers": (400, lambda: batch_of(repeated("0"))),
    "empty arrays": (400, lambda: batch_of(repeated("[]"))),
    "objects in one entry": (200, lambda: batch_of("[" + repeated('{"":{}}') + "]")),
    "objects in each entry": (200, lambda: batch_of(repeated("[" + repeated('{"":{}}', 500) + "]"))),
    "deep arrays": (200, lambda: batch_of(repeated("[" * 4000 + "]" * 4000))),
    "long texts": (200, lambda: batch_of(repeated(json.dumps("1 " * 4990), 500_000))),
    "printed dicts": (200, lambda: batch_of(repeated(json.dumps("{'a':[" + "0," * 124_000 + "]}")))),
    "many lines": (200, lambda: batch_of(repeated(json.dumps("x\n" * 4990)))),
    "an endless text": (400, lambda: '{"positions": ["' + '\\"' * 2_000_000),
}


def answer_on(connection):
    response = HTTPResponse(connection)
    response.begin()
    return response.status, json.load(response)


def megabytes(service, field):
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{service.process.pid}/status").read_text())[1]) / 1024


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak of memory from /proc")
@pytest.mark.parametrize("shape", COSTLY_BODIES)
def test_no_body_adds_100_megabytes(service, shape):
    status, body = COSTLY_BODIES[shape]
    before = megabytes(service, "VmRSS")
    response = service.post("/api/batch", content=body())
    assert megabytes(service, "VmHWM") - before < 100
    assert response.status_code == status
    problems = response.json() if status == 200 else [response.json()]
    assert max(len(problem["detail"]) for problem in problems) < 600


def test_other_requests_are_answered_while_a_body_is_read(service):
    """Counts answers, so the machine's speed does not matter: read in one go, the body would let hardly any pass."""
    body, answered = COSTLY_BODIES["objects in one entry"][1]().encode(), 0
    with connect(service, b"%bContent-Length: %d\r\n\r\n%b" % (POST, len(body), body)) as connection:
        while not select.select([connection], [], [], 0)[0]:
            answered += service.get("/api/health").is_success
        assert answer_on(connection)[0] == 200
    assert answered > 10


def test_the_largest_batch_is_answered_and_one_past_a_limit_is_refused(service):
    largest = service.post("/api/batch", json={"positions": [[4, 4]] * MAX_BATCH, "time": 0})
    assert ["columns" in answer for answer in largest.json()] == [True] * MAX_BATCH
    many = service.post("/api/batch", json={"positions": [""] * (MAX_BATCH + 1)})
    assert (many.status_code, f"at most {MAX_BATCH}" in many.json()["detail"]) == (400, True)
    for body in (b" " * (MAX_BODY_BYTES + 1), iter([b" " * MAX_BODY_BYTES, b" "])):
        large = service.post("/api/batch", content=body)
        assert (large.status_code, large.json()["kind"]) == (413, "too_large")


def test_the_head_may_be_as_long_as_its_limit(service):
    def head(size):
        return (GET + b"Cookie: ").ljust(size - 4, b"a") + b"\r\n\r\n"

    with connect(service) as connection:
        for size, status in [(MAX_HEAD_BYTES, 200), (MAX_HEAD_BYTES, 200), (MAX_HEAD_BYTES + 1, 431)]:
            connection.sendall(head(size))
            assert answer_on(connection)[0] == status


@pytest.mark.parametrize("start", [b"GET /", GET + b"Cookie: ", POST + b"Transfer-Encoding: chunked\r\n\r\n0\r\nA: "])
def test_40_megabytes_of_address_header_or_trailer_are_refused(service, start):
    with connect(service, start + b"a" * (40 << 20)) as connection:
        status, problem = answer_on(connection)
    assert (status, problem["kind"]) == (431, "too_large")


def test_requests_may_be_sent_ahead_of_their_answers_but_not_without_end(service):
    with connect(service, (GET + b"\r\n") * 99 + GET + b"Connection: close\r\n\r\n") as connection:
        assert connection.makefile("rb").read().count(b"200 OK") == 100
    search = f"GET /api/analysis?pos={HARD}&time=1 HTTP/1.1\r\n\r\n".encode()
    too_many = b"GET / HTTP/1.1\r\n\r\n" * (MAX_PIPELINED + 1)
    with connect(service, search + too_many) as connection, suppress(ConnectionError):
        assert connection.recv(1) == b""


def test_a_client_that_stalls_is_dropped_and_one_that_waits_for_a_search_is_not(service):
    half_sent = [b"GET /api/hea", GET, POST + b'Content-Length: 99\r\n\r\n{"positions"']
    with ExitStack() as clients, ThreadPoolExecutor() as threads:
        search = threads.submit(service.get, "/api/analysis", params={"pos": HARD, "time": PATIENCE_SECONDS + 1.5})
        stalled = [clients.enter_context(connect(service, sent)) for sent in half_sent]
        silent, blank_line, second = (clients.enter_context(connect(service)) for _ in range(3))
        for connection, more in ((blank_line, b"\r\n"), (second, GET)):
            connection.sendall(GET + b"\r\n")
            assert answer_on(connection)[0] == 200
            connection.sendall(more)
        dripping = clients.enter_context(connect(service, POST + b"Content-Length: 99999\r\n\r\n"))
        for _ in range(20 * PATIENCE_SECONDS):
            if select.select([dripping], [], [], 0.2)[0]:
                break
            dripping.sendall(b" ")
        else:
            pytest.fail("a byte now and then kept the connection open")

        for connection in (*stalled, second, dripping):
            status, problem = answer_on(connection)
            assert (status, problem["kind"], connection.recv(1)) == (408, "too_slow", b"")
        assert (silent.recv(1), blank_line.recv(1)) == (b"", b"")
        assert search.result().status_code == 200
