import numpy as np
import pytest

import c4book
from c4book.analysis.batch import BadPositionError
from c4book.book import ABSENT
from c4solver import ImpossibleBoardError, InputError, Position
from random_games import naive_cells, naive_columns, naive_score, random_games
from toy_books import DRAWN_GAME, ROOT, games, proven_book

GAMES = [*random_games(40, range(33, 42)), "1212121", "71212121", DRAWN_GAME]
BOARDS = np.array([naive_cells(moves) for moves in GAMES], np.int8)
SCORES = [naive_score(Position.from_moves(moves)) for moves in GAMES]
COLUMNS = [[ABSENT if s is None else s for s in naive_columns(Position.from_moves(moves))] for moves in GAMES]
MOVERS = np.array([len(moves) % 2 + 1 for moves in GAMES])[:, None, None]


def seen_by(observers):
    return np.stack([observers == BOARDS, 3 - observers == BOARDS], axis=3)


@pytest.fixture
def analyze_many(solver):
    return lambda positions, book=False, **options: c4book.analyze_many(positions, book=book, solver=solver, **options)


@pytest.mark.parametrize(
    "positions",
    [
        GAMES,
        np.array(GAMES),
        BOARDS,
        BOARDS.reshape(-1, 42).astype(np.float32),
        BOARDS.tolist(),
        [Position.from_moves(moves) for moves in GAMES],
        {"observation": seen_by(MOVERS), "action_mask": np.ones((len(GAMES), 7))},
        {"observation": seen_by(3 - MOVERS), "action_mask": np.zeros((len(GAMES), 7))},
        {"observation": seen_by(2), "observer": "player_1"},
    ],
)
def test_a_batch_in_any_form_agrees_with_trying_everything(analyze_many, positions):
    found = analyze_many(positions)
    assert (found.score.tolist(), found.columns.tolist()) == (SCORES, COLUMNS)
    assert found.best.tolist() == [[own == score for own in row] for row, score in zip(COLUMNS, SCORES, strict=True)]
    assert analyze_many(positions, columns=False).score.tolist() == SCORES


def test_without_exact_scores_a_batch_has_signs(analyze_many):
    found = analyze_many(BOARDS, exact=False)
    assert found.score.tolist() == found.outcome.tolist() == np.sign(SCORES).tolist()
    assert (found.columns == np.where(np.array(COLUMNS) == ABSENT, ABSENT, np.sign(COLUMNS))).all()


def test_yellow_may_have_begun(analyze_many):
    assert analyze_many((3 - BOARDS) % 3, to_move="yellow").columns.tolist() == COLUMNS


@pytest.mark.parametrize("exact_book", [True, False])
@pytest.mark.parametrize("exact", [True, False])
def test_a_book_changes_no_score(analyze_many, exact_book, exact):
    positions = [*games(ROOT, len(ROOT) + 1), *GAMES]
    with_book = analyze_many(positions, proven_book(exact=exact_book), exact=exact)
    assert (with_book.columns == analyze_many(positions, exact=exact).columns).all()


def test_positions_in_the_book_are_not_searched(analyze_many, solver):
    book, positions = proven_book(), list(games(ROOT, len(ROOT) + 2)) * 200
    nodes = solver.nodes
    assert analyze_many(positions, book).score.tolist() == [book.probe(position).score for position in positions]
    assert solver.nodes == nodes


def test_a_bad_board_is_named_by_its_index(analyze_many):
    boards = np.zeros((9000, 6, 7), np.int8)
    boards[8500, 0, 0] = 1
    with pytest.raises(BadPositionError, match="position 8500: the red disc in column 1, row 6 floats") as caught:
        analyze_many(boards)
    assert isinstance(caught.value.cause, ImpossibleBoardError)
    boards[3, 5, 0] = 7
    with pytest.raises(BadPositionError, match='position 3: a cell holds "7"'):
        analyze_many(boards)


@pytest.mark.parametrize("one", ["4453", BOARDS[0], BOARDS[0].ravel(), seen_by(1), {"observation": seen_by(1)}])
def test_what_is_no_batch_is_refused(analyze_many, one):
    with pytest.raises(InputError):
        analyze_many(one)


def test_an_empty_batch_has_no_rows(analyze_many):
    assert analyze_many([]).columns.shape == analyze_many(BOARDS[:0]).columns.shape == (0, 7)
