import json
import random

import numpy as np
import pyspiel
import pytest
from pettingzoo.classic.connect_four import connect_four

from c4solver import Colour, InputError, NotationError, Position, WrongSizeError, read_position
from c4solver.notation import episode_steps, read_many
from spellings import cells_after, drawn, flat, random_columns
from toy_books import DRAWN_GAME

ODD, LEVEL = flat(cells_after([4, 4, 5])), flat(cells_after([4, 4, 5, 3]))


def episode(columns, **configuration):
    """As Kaggle writes one: only the first agent's observation has the board, and the agent that waits plays 0."""
    steps = [
        [
            {
                "action": columns[ply - 1] - 1 if ply % 2 else 0,
                "observation": {"board": flat(cells_after(columns[:ply]))},
            },
            {"action": columns[ply - 1] - 1 if ply and not ply % 2 else 0, "observation": {"mark": 2}},
        ]
        for ply in range(len(columns) + 1)
    ]
    return {"configuration": {"columns": 7, "rows": 6, "inarow": 4} | configuration, "steps": steps}


@pytest.mark.parametrize(
    "record",
    [
        {"board": ODD, "mark": 2, "step": 3, "remainingOverageTime": 60},
        {"board": ODD, "mark": 1},
        {"Moves": "445", "rows": "6", "columns": 7.0, "inarow": 4},
        {"moves": [4, 4, 5], "board": ODD},
        {"pos": "445", "board": "7x6", "size": [6, 7], "variant": "connect four"},
        {"moves": 3, "grid": ODD},
        {"moves": 3.0, "grid": ODD, "size": "(6, 7)"},
        {"observation": {"board": ODD, "mark": 2}, "configuration": {"inarow": 4}},
        episode([4, 4, 5]),
        episode([4, 4, 5])["steps"],
    ],
)
@pytest.mark.parametrize("write", [lambda record: record, str, json.dumps, lambda record: json.dumps(record, indent=4)])
def test_a_record_is_read_as_it_is_held_printed_or_saved(record, write):
    assert read_position(write(record)).position == Position.from_moves("445")


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"board": ODD, "inarow": 5}, "always four in a row"),
        ({"board": ODD, "config": '{"PopOut": true}'}, "without PopOut"),
        (episode([4], inarow=3), "always four in a row"),
        ({"board": ODD, "rows": 7, "columns": 6}, 'board="6x7"'),
        ({"moves": "445", "width": 8}, 'board="8x6"'),
        ({"moves": "445", "board": "8x7"}, 'board="8x7"'),
        ({"moves": "445", "boardSize": [7, 8]}, "7 by 8"),
        *(({"moves": "445", "size": size}, 'board="8x7"') for size in ("8 x 7", "8*7", {"width": 8, "height": 7})),
        ({"moves": "445", "dimensions": "(7, 8)"}, "7 by 8"),
        ({"moves": "445", "settings": {"columns": 8}}, 'board="8x6"'),
        ({"board": LEVEL, "current_player": "player2"}, "neither of them"),
        ({"moves": "445", "rules": {"variant": "Pop Out"}}, "without PopOut"),
        ({"board": LEVEL, "toMove": "blue"}, "neither of them"),
        ({"moves": "454", "board": ODD}, "moves and board are different"),
        ({"board": ODD, "to_move": "red"}, "cannot be Red's turn"),
        ({"id": 1}, '"board"'),
        ("{nothing", "not valid JSON"),
    ],
)
def test_a_record_of_another_game_or_of_none_is_refused(record, message):
    with pytest.raises(InputError, match=message):
        read_position(record)


def test_a_mark_of_2_with_equal_counts_could_mean_either_side():
    assert not read_position({"board": LEVEL, "mark": 1}).turn_assumed
    with pytest.raises(NotationError, match='"mark" is 2') as caught:
        read_position({"board": LEVEL, "mark": 2})
    assert caught.value.remedy.setting == "to_move"
    assert read_position({"board": LEVEL, "mark": 2}, to_move="red").position == Position.from_moves("4453")
    assert read_position({"board": LEVEL, "current_player": "o"}).to_move is Colour.YELLOW


@pytest.mark.parametrize("key", ["side_to_move", "toPlay", "Active player", "current_turn", "starting_player"])
def test_the_turn_is_read_under_its_other_names(key):
    assert read_position({"board": LEVEL, key: "O"}).to_move is Colour.YELLOW


def test_an_episode_has_its_moves_and_a_row_for_each_step():
    game = episode(list(map(int, DRAWN_GAME)))
    assert read_position(json.dumps(game, indent=4)).played == DRAWN_GAME
    forfeited = episode([1, 1, 5])
    forfeited["steps"].append(forfeited["steps"][-1])
    assert [step["action"] for step in episode_steps(forfeited)] == [0, 0, 4, None, None]
    assert read_position(forfeited).played == "115"


@pytest.mark.parametrize(
    ("address", "first"),
    [
        ("http://127.0.0.1:8000/?pos=4453&mode=review&rest=12", "red"),
        ("localhost:8000/?pos=44&then=53&first=yellow#board", "yellow"),
        ("/?pos=3342&zero_based=true", "red"),
        ("/?pos=3342&zero_based=yes", "red"),
        (f"?pos={drawn(cells_after([4, 4]), '.ox', row_end='')}&first=yellow&then=53", "yellow"),
        (f"?pos={drawn(cells_after([4, 4, 5]), '.ox', row_end='%2F')}&to_move=red&then=3", "yellow"),
    ],
)
def test_the_pages_address_is_the_position_that_it_shows(address, first):
    setup = read_position(address)
    assert (setup.position, setup.first) == (Position.from_moves("4453"), first)


def test_an_address_of_another_board_names_it():
    with pytest.raises(WrongSizeError, match='board="10x6"'):
        read_position("http://localhost/?board=10x6&pos=ej")
    assert read_position("http://localhost/?board=10x6&pos=ej", board="10x6").played == "ej"


@pytest.mark.parametrize("board", ["7x6", "8x7"])
def test_open_spiels_states_are_read_in_each_form_that_they_take(board):
    geometry, chance = Position.empty(board).geometry, random.Random(1)
    game = pyspiel.load_game("connect_four", {"columns": geometry.width, "rows": geometry.height})
    for _ in range(60):
        state, position = game.new_initial_state(), Position.empty(board)
        for column in random_columns(chance, board):
            state.apply_action(column - 1)
            position = position.play(column)
        for form in (state, str(state), state.to_json(), state.to_dict(), game.new_initial_state(state.to_json())):
            assert read_position(form, board=board).position == position
        for form in (state.history(), state.history_str(), state.serialize()):
            assert read_position(form, zero_based=True, board=board).played == read_position(state, board=board).played


@pytest.mark.parametrize(
    ("game", "message"),
    [("connect_four(x_in_row=5)", "four in a row"), ("connect_four(rows=7)", "7x7"), ("tic_tac_toe", "tic_tac_toe")],
)
def test_open_spiels_other_games_are_refused(game, message):
    with pytest.raises(NotationError, match=message):
        read_position(pyspiel.load_game(game).new_initial_state())


def test_pettingzoos_observations_are_read_whoever_observes_and_after_the_end():
    env, chance, seen, positions = connect_four.env(), random.Random(1), [], []
    for _ in range(150):
        env.reset()
        position = Position()
        for agent in env.agent_iter():
            observation, _, over, _, _ = env.last()
            views = [observation, *map(env.observe, set(env.agents) - {agent})]
            if position.won or not position.finished:  # A full board's planes do not show who began.
                seen += views
                positions += [position] * len(views)
            if over:
                assert read_position(str(observation)).position.discs == position.discs
                assert read_position(observation | {"observer": agent}).position == position
            else:
                position = position.play(column := chance.choice(position.legal_columns))
            env.step(None if over else column - 1)
    assert [read_position(view).position for view in seen] == positions
    many = read_many({key: np.array([view[key] for view in seen]) for key in ("observation", "action_mask")})
    assert list(map(Position, many.mover.tolist(), many.discs.tolist())) == positions
    assert not many.turn_assumed.any()


def test_planes_alone_do_not_say_who_observes():
    env = connect_four.env()
    env.reset()
    planes = env.last()[0]["observation"]
    for unclear in (planes, {"observation": planes}):
        with pytest.raises(NotationError, match="action_mask"):
            read_position(unclear)


@pytest.mark.parametrize(
    "record",
    [
        {"moves": "44", "then": [5, 3]},
        {"moves": "33", "then": np.array([4, 2]), "zero_based": np.True_},
        {"moves": "4453", "then": float("nan"), "zero_based": "", "notation": ""},
    ],
)
def test_fields_that_change_the_meaning_are_obeyed_in_any_form(record):
    assert read_position(record).played == "4453"


@pytest.mark.parametrize("field", [{"zero_based": "perhaps"}, {"then": 53}, {"notation": ["grid", "moves"]}])
def test_such_a_field_that_cannot_be_read_is_refused(field):
    with pytest.raises(NotationError, match=next(iter(field))):
        read_position({"moves": "44", **field})
