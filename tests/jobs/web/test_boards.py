"""The service on boards of other sizes. The scores in PUBLISHED are from Christophe Steininger's c4."""

import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from c4book.book import Header, encode_book
from c4jobs.service.boards import OfferedBoards
from c4solver import Position
from serving import serving
from toy_books import ROOT, batch

PUBLISHED = {
    "5x4": ("2313331155", -1),
    "8x7": ("535747825518581772265471312281137722513", -5),
    "10x6": ("hfjebgcgfggfbihafidfeaedcjihjhiefcggaahadje", -7),
}


@pytest.fixture(scope="module")
def several():
    with serving("--board", "5x4", "--board", "10X6", "--board", "8x7", "--board", "5x4", "--max-time", 600) as client:
        client.timeout = 600  # The first search on a board may compile it.
        yield client


def boards_of(service):
    return {board["name"]: board for board in service.get("/api/boards").json()["boards"]}


def test_the_boards_are_listed_with_the_default_first(service, several):
    assert list(boards_of(service)) == ["7x6", "5x4", "6x5", "8x7", "8x8", "9x7"]
    assert [board["ready"] for board in boards_of(service).values()] == [True] + [False] * 5
    assert (boards_of(service)["7x6"]["book"]["root"], boards_of(service)["5x4"]["book"]) == (ROOT, None)
    assert (several.get("/api/boards").json()["default"], list(boards_of(several))) == ("5x4", ["5x4", "10x6", "8x7"])
    wide = boards_of(several)["10x6"]
    assert (wide["width"], wide["height"], wide["symbols"], wide["max_score"]) == (10, 6, "abcdefghij", 27)


@pytest.mark.parametrize("board", PUBLISHED)
def test_every_route_answers_on_the_board_that_is_named(several, board):
    moves, score = PUBLISHED[board]
    position, asked = Position.from_moves(moves, board), {"board": board, "pos": moves[:-2], "then": moves[-2:]}

    analysis = several.get("/api/analysis", params=asked).json()
    assert (analysis["score"], analysis["size"], analysis["board"]) == (score, board, position.rows())
    assert boards_of(several)[board]["ready"]
    move = several.get("/api/move", params=asked).json()
    assert (move["column"] in analysis["best"], move["proven"]) == (True, True)
    assert several.get("/api/check", params=asked).json()["played"] == moves
    assert len(several.get("/api/lookup", params=asked).json()["columns"]) == position.geometry.width
    assert len(several.get("/api/review", params=asked | {"time": 0}).json()["grades"]) == len(moves)
    assert several.get("/api/analysis/stream", params=asked).text.endswith('{"reason":"complete"}\n\n')

    batch = several.post("/api/batch", json={"board": board, "positions": [moves, "/".join(position.rows())]})
    assert [answer["score"] for answer in batch.json()] == [score, score]
    columns = [column["score"] if column else 100 for column in analysis["columns"]]
    assert several.get("/solve", params={"board": board, "pos": moves}).json()["score"] == columns
    assert several.get("/solve/connect4", params={"board": board, "position": moves}).json()[0]["score"] == score


def test_without_a_board_the_default_is_meant(several):
    moves, score = PUBLISHED["5x4"]
    assert several.get("/api/analysis", params={"pos": moves}).json()["score"] == score


def test_a_book_brings_its_own_board_as_the_default(solver, tmp_path):
    moves, score = PUBLISHED["5x4"]
    root = Position.from_moves(moves, "5x4")
    positions = [root, *(child for column in root.legal_columns if not (child := root.play(column)).finished)]
    values = {position.key: solver.score(position) for position in positions}
    (tmp_path / "small.c4b").write_bytes(encode_book(Header(root.ply + 1, True, moves, root.geometry), [batch(values)]))
    with serving("--book", tmp_path / "small.c4b", "--board", "7x6") as service:
        books = {name: board["book"]["name"] for name, board in boards_of(service).items()}
        assert list(books.items()) == [("5x4", "small.c4b"), ("7x6", "opening-12.c4b")]
        assert service.get("/api/lookup", params={"pos": moves}).json()["score"] == score
        assert service.get("/api/lookup", params={"board": "7x6", "pos": "4453"}).json()["score"] == -2


@pytest.mark.parametrize(
    ("board", "cause"),
    [("7x6", "offers 5x4, 10x6, 8x7: for 7x6, start it with --board 7x6"), ("99x99", "no 99x99"), ("big", '"big"')],
)
def test_any_other_size_is_refused(several, board, cause):
    routes = ["/api/analysis", "/api/check", "/api/lookup", "/api/move", "/api/review/stream", "/api/book", "/solve"]
    responses = [several.get(route, params={"board": board}) for route in routes]
    responses += [several.post("/api/batch", json={"board": board, "positions": [""]})]
    assert {(response.status_code, cause in response.json()["detail"]) for response in responses} == {(400, True)}


@pytest.mark.parametrize("pos", ["http://localhost:8000/?board=12x4&pos=4", '{"moves": "4", "rows": 4, "columns": 12}'])
def test_a_position_cannot_bring_in_a_size_of_its_own(several, pos):
    assert several.get("/api/analysis", params={"pos": pos}).status_code == 400


def test_a_compile_holds_up_neither_other_requests_nor_its_own_nor_the_end(monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    flags = "--board", "5x4", "--board", "6x5", "--board", "8x7", "--cpus", 2
    with serving(*flags) as service, ThreadPoolExecutor() as clients:
        first = clients.submit(service.get, "/api/analysis", params={"board": "6x5", "time": 0.5})
        server, deadline = psutil.Process(service.process.pid), time.monotonic() + 30
        while not any("6x5" in child.cmdline() for child in server.children()):
            assert time.monotonic() < deadline, "nothing compiles the board"
        [compiler] = server.children()
        compiler.suspend()  # So that the compile takes for ever, on any machine.
        try:
            analysis = first.result().json()
            assert (analysis["complete"], analysis["estimate_depth"] > 0) == (False, True)
            assert not service.get("/api/move", params={"board": "8x7", "time": 0.1}).json()["proven"]
            assert service.get("/api/analysis", params={"pos": PUBLISHED["5x4"][0]}).json()["complete"]
            assert (boards_of(service)["6x5"]["ready"], server.children()) == (False, [compiler])
            service.process.terminate()
            assert (service.process.wait(20), compiler.is_running()) == (0, False)
        finally:
            if compiler.is_running():
                compiler.kill()


def test_the_tables_of_all_boards_stay_within_the_memory():
    def tables(sizes, memory):
        boards = OfferedBoards(sizes, False, memory)
        return [boards.analyst(size).solver.memory >> 20 for size in sizes]

    assert tables(["7x6", "8x7", "5x4"], "64MB") == [32, 16, 16]
    assert tables(["8x7"], "64MB") == [64]


def test_a_size_that_does_not_exist_gets_one_line(c4book):
    result = c4book("serve", "--port", 0, "--board", "3x3", timeout=60)
    assert (result.returncode, len(result.stderr.splitlines()), "no 3x3 board" in result.stderr) == (2, 1, True)
