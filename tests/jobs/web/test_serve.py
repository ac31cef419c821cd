import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest

from serving import HARD, LATE, await_searches, connect, serving
from toy_books import ROOT


def start_request(service, path):
    """A connection that has asked and does not read the answer."""
    return connect(service, f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())


def test_the_service_listens_on_loopback_alone(service):
    sockets = psutil.Process(service.process.pid).net_connections()
    assert [own.laddr.ip for own in sockets if own.status == psutil.CONN_LISTEN] == ["127.0.0.1"]


@pytest.mark.parametrize("route", ["/api/analysis", "/api/analysis/stream", "/api/move", "/api/review", "/solve"])
def test_a_search_stops_when_its_client_leaves(service, route):
    with start_request(service, f"{route}?pos={HARD}"):
        await_searches(service, 1)
    await_searches(service, 0)


def test_a_full_queue_refuses_searches_and_still_answers_from_the_book(service):
    capacity = service.get("/api/health").json()["capacity"]
    with ExitStack() as clients:
        for _ in range(capacity):
            clients.enter_context(start_request(service, f"/api/analysis?pos={HARD}"))
        await_searches(service, capacity)
        for route in ("/api/analysis", "/api/analysis/stream", "/solve"):
            refusal = service.get(route, params={"pos": LATE})
            assert (refusal.status_code, refusal.headers["retry-after"]) == (503, "1")
            assert service.get(route, params={"pos": ROOT}).status_code == 200
        assert service.get("/api/lookup", params={"pos": LATE}).status_code == 200
        assert service.post("/api/batch", json={"positions": [ROOT]}).status_code == 200
    await_searches(service, 0)
    assert service.get("/api/analysis", params={"pos": LATE}).json()["complete"]


def test_a_search_that_gets_no_thread_in_its_time_is_refused(service):
    with start_request(service, f"/solve?pos={HARD}"), start_request(service, f"/solve?pos={HARD}"):
        await_searches(service, 2)
        assert service.get("/api/analysis", params={"pos": LATE, "time": 0.1}).status_code == 503
    await_searches(service, 0)


def test_the_service_limit_cuts_a_search_short_and_bounds_never_pass_for_scores():
    with serving("--no-book", "--max-time", 0.1) as service:
        assert not service.get("/api/analysis", params={"pos": HARD, "time": 1000}).json()["complete"]
        for query in (f"/solve?pos={HARD}", f"/solve/connect4?position={HARD}"):
            response = service.get(query)
            assert (response.status_code, "not proven in time" in response.json()["detail"]) == (503, True)
        assert service.get("/api/book").json() is None


@pytest.mark.parametrize(("ending", "status"), [(signal.SIGTERM, 0), (signal.SIGINT, 130)])
def test_a_signal_ends_the_service_once_searches_have_answered(ending, status):
    with serving("--no-book", "--cpus", 3) as service, ThreadPoolExecutor() as clients:
        plain = clients.submit(service.get, f"/api/analysis?pos={HARD}")
        stream = clients.submit(service.get, f"/api/analysis/stream?pos={HARD}")
        move = clients.submit(service.get, f"/api/move?pos={HARD}")
        await_searches(service, 3)
        service.process.send_signal(ending)
        assert service.process.wait(15) == status
        assert plain.result().json()["complete"] is False
        assert stream.result().text.endswith('event: done\ndata: {"reason":"stopping"}\n\n')
        assert (move.result().status_code, move.result().json()["kind"]) == (503, "stopping")


def test_a_port_in_use_gets_one_line(service, c4book):
    port = service.base_url.port
    result = c4book("serve", "--no-book", "--port", port, timeout=60)
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)
    assert f"port {port}: address already in use" in result.stderr


def test_a_missing_book_gets_one_line(c4book, tmp_path):
    result = c4book("serve", "--book", tmp_path / "none.c4b", "--port", 0, timeout=60)
    assert (result.returncode, len(result.stderr.splitlines()), result.stdout) == (2, 1, "")
