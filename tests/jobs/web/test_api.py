import json
import random

import pytest

from c4solver import Position
from serving import HARD, LATE
from toy_books import DRAWN_GAME, ROOT, games

LATE_SCORES = [-4, 0, -4, -4, 0, -7, -12]
LATE_GRID = "/".join(Position.from_moves(LATE).rows())
FLOATING = "......./......./......./...x.../......./...o..."
POSITION_ROUTES = ["analysis", "analysis/stream", "lookup", "move", "review", "review/stream"]


def ask(service, route, **parameters):
    response = service.get(f"/api/{route}", params=parameters)
    assert response.status_code == 200, response.text
    return response.json()


def events(service, route, ending="complete", **parameters):
    response = service.get(f"/api/{route}/stream", params=parameters)
    assert response.headers["content-type"].startswith("text/event-stream")
    *answers, done, rest = response.text.replace(": alive\n\n", "").split("\n\n")
    assert (done, rest) == (f'event: done\ndata: {{"reason":"{ending}"}}', "")
    return [json.loads(answer.removeprefix("data: ")) for answer in answers]


def scores(answer):
    return [column and column["score"] for column in answer["columns"]]


def test_an_analysis_is_the_json_of_the_solve_command(service, toy_book, c4book):
    assert ask(service, "analysis", pos=ROOT) == json.loads(c4book("solve", ROOT, "--json", "-b", toy_book).stdout)


@pytest.mark.parametrize(
    "parameters",
    [
        {"pos": LATE},
        {"pos": LATE_GRID},
        {"pos": LATE_GRID.replace("/", "\r\n").upper()},
        {"pos": LATE_GRID.translate(str.maketrans("xo", "ox"))},
        {"pos": ", ".join(LATE)},
        {"pos": "".join(str(int(move) - 1) for move in LATE), "zero_based": True},
        {"pos": "/".join(Position.from_moves(LATE[:-2]).rows()), "then": LATE[-2:]},
        {"pos": LATE[:-2], "then": "2, 3"},
        {"pos": "", "then": " ".join(str(int(move) - 1) for move in LATE), "zero_based": True},
        {"pos": "/".join(reversed(LATE_GRID.split("/"))), "notation": "bottom-first"},
    ],
)
def test_a_position_beyond_the_book_is_searched_however_it_is_written(service, parameters):
    analysis = ask(service, "analysis", **parameters)
    assert (scores(analysis), analysis["best"], analysis["searched"]) == (LATE_SCORES, [2, 5], True)


def test_the_line_runs_to_the_end_of_the_game_on_request(service):
    assert Position.from_moves(ROOT + "".join(map(str, ask(service, "analysis", pos=ROOT, line=True)["line"]))).finished


def test_a_lookup_gives_the_scores_that_a_search_finds(service, solver):
    for position, moves in random.Random(1).sample(list(games(ROOT, len(ROOT) + 2).items()), 20):
        found, searched = ask(service, "lookup", pos=moves), [own and own.score for own in solver.columns(position)]
        assert scores(found) == searched
        assert found["score"] == solver.score(position)
        assert found["best"] == [column for column, own in enumerate(searched, 1) if own == found["score"]]


def test_a_lookup_beyond_the_book_does_not_search(service):
    found = ask(service, "lookup", pos=LATE)
    assert (found["score"], found["best"]) == (None, [])
    assert all(own["low"] <= score <= own["high"] for own, score in zip(found["columns"], LATE_SCORES, strict=True))


def test_a_time_limit_returns_what_is_proven_with_an_estimate(service):
    analysis = ask(service, "analysis", pos=HARD, time=0.2)
    assert (analysis["complete"], analysis["score"]) == (False, None)
    assert analysis["estimate_depth"] > 0


def test_a_stream_narrows_its_bounds_down_to_the_scores(service):
    answers = events(service, "analysis", pos=LATE)
    assert (answers[0]["complete"], scores(answers[-1])) == (False, LATE_SCORES)
    for columns in zip(*(answer["columns"] for answer in answers), strict=True):
        lows, highs = [own["low"] for own in columns], [own["high"] for own in columns]
        assert (lows, highs) == (sorted(lows), sorted(highs, reverse=True))


def test_a_stream_says_when_its_time_is_up(service):
    assert not events(service, "analysis", "time", pos=HARD, time=0.1)[-1]["complete"]
    assert events(service, "review", "time", pos=HARD, time=0)[-1] == ask(service, "review", pos=HARD, time=0)


def test_a_quiet_stream_shows_that_the_service_is_alive(service):
    with service.stream("GET", "/api/review/stream", params={"pos": HARD}) as response:
        assert ": alive" in response.iter_lines()


def test_a_stream_within_the_book_has_one_answer(service):
    assert events(service, "analysis", pos=ROOT) == [ask(service, "analysis", pos=ROOT)]


def test_a_batch_keeps_its_order_and_marks_bad_entries(service):
    cells = [[".xo".index(symbol) for symbol in row] for row in LATE_GRID.split("/")]
    late, bad, in_book, array, won = service.post(
        "/api/batch", json={"positions": [LATE, "8", ROOT, cells, "1212121"]}
    ).json()
    assert (scores(late), late["score"], late["best"]) == (LATE_SCORES, 0, [2, 5])
    assert bad["detail"].startswith('move 1 of "8"')
    assert (in_book, array) == (ask(service, "lookup", pos=ROOT), late)
    assert (won["outcome"], won["columns"]) == ("loss", [None] * 7)


def test_a_batch_is_read_alike_however_its_json_is_laid_out(service):
    cells = [[".xo".index(symbol) for symbol in row] for row in LATE_GRID.split("/")]
    body = {"positions": ['"]],{', cells, "\\", {"board": cells}, list(map(int, LATE)), ", ".join(LATE)], "time": 0}
    layouts = [json.dumps(body), json.dumps(body, separators=",:"), "\ufeff" + json.dumps(body, indent="\t") + "\r\n"]
    late = ask(service, "lookup", pos=LATE)
    for layout in layouts:
        answers = service.post("/api/batch", content=layout.encode()).json()
        assert [answer == late for answer in answers] == [False, True, False, True, True, True]


def test_a_batch_without_time_only_looks_up(service):
    answers = service.post("/api/batch", json={"positions": [HARD, ROOT], "time": 0}).json()
    assert answers == [ask(service, "lookup", pos=HARD), ask(service, "lookup", pos=ROOT)]


def test_no_json_value_in_a_batch_breaks_the_service(service):
    odd = [
        None,
        4453,
        1.5,
        True,
        {},
        [[]],
        [[1], [1, 2]],
        ["x"] * 42,
        [{}] * 42,
        [10**30] * 42,
        "\ud800",
        {"board": None},
    ]
    body = json.dumps({"positions": odd})
    answers = service.post("/api/batch", content=body, headers={"content-type": "application/json"}).json()
    assert ["detail" in answer for answer in answers] == [True] * len(odd)


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"{}",
        b"\xff",
        b"][",
        b'{"positions": "4453"}',
        b'{"positions": [[4]}',
        b'{"positions": [[4] [4]]}',
        b'{"positions": [], "time": [[1]]}',
        b'{"positions": []} []',
        b'{"\\ud800": 1}',
    ],
)
def test_a_malformed_body_gets_one_line(service, body):
    response = service.post("/api/batch", content=body, headers={"content-type": "application/json"})
    assert (response.status_code, len(response.json()["detail"].splitlines())) == (400, 1)


def test_a_body_that_is_not_json_is_called_that(service):
    response = service.post("/api/batch", content='{"positions": ["4453"],}')
    assert response.json()["detail"].startswith("the body is not valid JSON: ")


@pytest.mark.parametrize("level", ["easy", "medium", "hard", "perfect"])
def test_every_level_takes_a_win_in_one(service, level):
    reply = ask(service, "move", pos="121212", level=level)
    assert reply == {"column": 1, "level": level, "proven": level == "perfect"}


def test_a_move_says_when_the_time_was_too_short_to_prove_it(service):
    assert (ask(service, "move", pos=HARD, time=0)["proven"], ask(service, "move", pos=LATE)["proven"]) == (False, True)


@pytest.mark.parametrize("route", [*(f"/api/{route}" for route in [*POSITION_ROUTES, "check"]), "/solve"])
def test_every_route_reads_columns_from_zero_on_request(service, route):
    def answer(**parameters):
        response = service.get(route, params=parameters | ({"time": 0} if "review" in route else {}))
        assert response.status_code == 200
        return response.text

    from_zero, seed = "".join(str(int(move) - 1) for move in ROOT), {"seed": 1} if "move" in route else {}
    assert answer(pos=from_zero, zero_based=True, **seed).replace(from_zero, ROOT) == answer(pos=ROOT, **seed)


def test_the_perfect_level_plays_each_best_column_and_a_seed_repeats_it(service):
    columns = [ask(service, "move", pos=LATE, seed=seed)["column"] for seed in [*range(12)] * 2]
    assert (set(columns), columns[:12]) == ({2, 5}, columns[12:])


def test_a_review_finds_where_the_game_turned(service):
    with service.stream("GET", "/api/review/stream", params={"pos": f"{LATE}7"}) as response:
        reviews = (json.loads(line.removeprefix("data: ")) for line in response.iter_lines() if "grades" in line)
        last = next(review["grades"][-1] for review in reviews if review["grades"][-1]["better"])
    assert (last["number"], last["grade"], last["turning_point"]) == (18, "loses", True)


@pytest.mark.parametrize("position", ["8", "4444444", "12121212", FLOATING])
def test_a_bad_position_gets_the_message_of_the_command_line(service, toy_book, c4book, position):
    message = c4book("solve", position, "-b", toy_book).stderr.removeprefix("error: ").strip()
    responses = [service.get(f"/api/{route}", params={"pos": position}) for route in POSITION_ROUTES]
    responses += [service.get("/solve", params={"pos": position})]
    responses += [service.get("/solve/connect4", params={"position": position})]
    assert {(response.status_code, response.json()["detail"]) for response in responses} == {(400, message)}
    assert ask(service, "check", pos=position)["problem"]["detail"] == message


@pytest.mark.parametrize(
    ("parameters", "data"),
    [
        ({"pos": FLOATING}, {"kind": "impossible_board", "cells": [[4, 3]], "board": FLOATING.split("/")}),
        ({"pos": "4444444"}, {"kind": "full_column", "move": 7, "column": 4}),
        ({"pos": "444444", "then": "5 4"}, {"kind": "full_column", "move": 2, "column": 4}),
        ({"pos": "12121212"}, {"kind": "game_over", "move": 8}),
        ({"pos": "48"}, {"kind": "illegal_move", "move": 2}),
        ({"pos": "304"}, {"kind": "zero_based", "move": 2}),
        ({"pos": "/".join(["........"] * 6 + ["...xo..."])}, {"kind": "wrong_size", "size": "8x7"}),
        ({"pos": "{"}, {"kind": "notation"}),
    ],
)
def test_a_problem_is_also_given_as_data(service, parameters, data):
    problem = service.get("/api/lookup", params=parameters).json()
    assert ask(service, "check", **parameters)["problem"] == problem
    assert {name: value for name, value in problem.items() if value and name != "detail"} == data


def test_a_check_says_when_it_assumed_whose_turn_it_is(service):
    grid = "/".join(Position.from_moves("44").rows())
    asked = [{"pos": grid}, {"pos": grid, "to_move": "yellow"}, {"pos": "44"}]
    assert [ask(service, "check", **parameters)["turn_assumed"] for parameters in asked] == [True, False, False]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("/api/analysis?moves=4453", '"moves": there is no such parameter'),
        ("/api/lookup?moves=4453", '"moves": there is no such parameter'),
        ("/api/lookup?pos=4&pos=5", '"pos" is given twice'),
        ("/api/lookup?pos=304", "zero_based=true"),
        ("/api/lookup?notation=runes", '"runes"'),
        ("/api/lookup?zero_based=perhaps", '"zero_based"'),
        ("/api/lookup?pos=44%ff", "not UTF-8"),
        ("/api/lookup?pos=4444&then=444", 'move 3 of "444"'),
        ("/api/lookup?to_move=green", '"green" is not a colour'),
        ("/api/analysis?time=soon", '"soon" is not a time limit'),
        ("/api/analysis/stream?time=-1", '"-1" is not a time limit'),
        ("/api/move?level=godlike", '"godlike" is not a level'),
        (f"/api/move?pos={DRAWN_GAME}", "the game is over"),
        (f"/api/review/stream?pos={LATE_GRID}", "a review needs the moves"),
        ("/solve?pos=1212121", "the game is over"),
        ("/solve/connect4?level=11", '"level"'),
    ],
)
def test_a_bad_request_names_its_cause(service, query, cause):
    response = service.get(query)
    assert response.status_code == 400
    assert cause in response.json()["detail"]


def test_a_position_is_never_taken_for_a_path(service, tmp_path):
    (tmp_path / "game.txt").write_text(LATE)
    assert service.get("/api/lookup", params={"pos": tmp_path / "game.txt"}).status_code == 400


def test_the_gamesolver_route_echoes_the_moves_and_marks_full_columns(service):
    response = service.get(f"/solve?pos={ROOT}&_=1", headers={"Origin": "http://localhost:1"})
    expected = [100 if score is None else score for score in scores(ask(service, "lookup", pos=ROOT))]
    assert (response.json(), expected[3]) == ({"pos": ROOT, "score": expected}, 100)
    assert response.headers["access-control-allow-origin"] == "*"
    assert service.get(f"/solve?pos={LATE}").json()["score"] == LATE_SCORES


def test_the_ludolab_route_lists_open_columns_best_first(service):
    response = service.get(f"/solve/connect4?position={LATE}&level=10", headers={"Origin": "http://localhost:1"})
    assert [(own["move"], own["score"]) for own in response.json()][:3] == [("5", 0), ("2", 0), ("4", -4)]
    assert (response.headers["access-control-allow-origin"], '"score":-12.0' in response.text) == ("*", True)
    assert sorted(own["move"] for own in service.get(f"/solve/connect4?position={ROOT}").json()) == list("123567")


def test_the_book_is_described_without_its_folder(service):
    assert ask(service, "book") == {
        "name": "toy.c4b",
        "depth": len(ROOT) + 3,
        "exact": True,
        "root": ROOT,
        "proof": False,
    }


def test_the_schema_describes_every_route_and_no_page_loads_from_other_hosts(service):
    schema = service.get("/openapi.json").json()
    routes = [*POSITION_ROUTES, "batch", "boards", "book", "check", "health", "reason"]
    assert set(schema["paths"]) == {f"/api/{route}" for route in routes} | {"/solve", "/solve/connect4"}
    assert "pos" in [parameter["name"] for parameter in schema["paths"]["/api/lookup"]["get"]["parameters"]]
    assert set(schema["components"]["schemas"]["Analysis"]["properties"]) == set(ask(service, "analysis", pos=ROOT))
    assert [service.get(path).status_code for path in ("/docs", "/redoc")] == [404, 404]
