import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import c4book
from c4book.analysis import Analyst, Grade, parse_time
from c4book.analysis.knowledge import Knowledge
from c4book.analysis.words import in_words
from c4solver import Bounds, Colour, GameOverError, InputError, Outcome, Position, Stop, read_position
from random_games import naive_columns, naive_score, random_games
from toy_books import DRAWN_GAME, ROOT, proven_book

LATE = random_games(60, range(32, 42))


class AfterLooks(Stop):
    """Comes when it has been asked so many times, whatever the clock says."""

    def __init__(self, looks):
        self.looks = looks

    def is_set(self):
        self.looks -= 1
        return self.looks < 0


@pytest.fixture(scope="module")
def analyst(solver):
    solver.warm_up()
    return Analyst(None, solver)


def scores(analysis):
    return [column and column.score for column in analysis.columns]


def warnings(analyst, moves):
    return [(warning.kind, warning.columns) for warning in analyst.analyze(moves, stop=Stop(0)).warnings]


@pytest.mark.parametrize(
    ("moves", "expected"),
    [
        ("55466554422442623", [-4, 0, -4, -4, 0, -7, -12]),
        ("131327334377776", [-3, -4, -4, -2, -6, -5, -4]),
        ("226744515337", [-1, 0, -1, 7, 6, -2, 0]),
        ("475772722323", [-14, 4, 4, 3, 4, -3, 4]),
    ],
)
def test_published_positions_get_their_column_scores(solver, moves, expected):
    analysis = c4book.analyze(moves, book=False, solver=solver)
    assert (scores(analysis), analysis.score) == (expected, max(expected))
    assert [expected[column - 1] for column in analysis.ranking] == sorted(expected, reverse=True)


def test_scores_best_columns_and_lines_agree_with_trying_everything(analyst):
    for moves in LATE:
        position, analysis = Position.from_moves(moves), analyst.analyze(moves, line=True)
        expected = naive_columns(position)
        assert scores(analysis) == expected
        assert analysis.best == [index + 1 for index, score in enumerate(expected) if score == naive_score(position)]
        for column in analysis.line:
            assert naive_columns(position)[column - 1] == naive_score(position)
            position = position.play(column)
        assert position.finished


def test_outcomes_alone_agree_with_trying_everything(analyst):
    for moves in LATE:
        position, analysis = Position.from_moves(moves), analyst.analyze(moves, exact=False, line=True)
        expected = [None if score is None else Outcome.of(score) for score in naive_columns(position)]
        assert [column and column.outcome for column in analysis.columns] == expected
        assert {expected[column - 1] for column in analysis.best} == {analysis.outcome}
        for column in analysis.line:
            assert Outcome.of(naive_columns(position)[column - 1]) is Outcome.of(naive_score(position))
            position = position.play(column)
        assert position.finished


def test_whenever_it_is_stopped_an_analysis_claims_only_what_is_true(analyst):
    for moves in random_games(12, range(18, 26)):
        truth = analyst.analyze(moves)
        for looks in (0, 3, 8, 20, 40):
            partial = analyst.analyze(moves, stop=AfterLooks(looks))
            assert partial.low <= truth.score <= partial.high
            assert set(partial.best) <= set(truth.best)
            ranked = [partial.columns[column - 1] for column in partial.ranking]
            assert all(later.low <= own.high for place, own in enumerate(ranked) for later in ranked[place:])
            for own in ranked:
                assert own.low <= truth.columns[own.column - 1].score <= own.high
                assert (own.estimate is None) == (own.score is not None)
            assert (partial.estimate_depth is None) == partial.complete


def test_bounds_only_sharpen_and_outcomes_come_before_scores(analyst):
    first, *rest = steps = list(analyst.analyses("55466554422442623"))
    assert not first.searched
    assert [column.label for column in first.columns] == ["?"] * 6 + ["-12"]
    for before, after in zip(steps, rest, strict=False):
        changed = [(old, new) for old, new in zip(before.columns, after.columns, strict=True) if old != new]
        assert all(old.low <= new.low <= new.high <= old.high for old, new in changed)
        if not all(column.outcome for column in before.columns):
            assert all(old.outcome is None for old, _ in changed)
    assert rest[-1].complete


@pytest.mark.parametrize("exact_book", [True, False])
def test_a_book_spares_the_search_and_changes_no_answer(analyst, solver, exact_book):
    booked = Analyst(proven_book(exact=exact_book), solver)
    for moves in (ROOT, f"{ROOT}12", f"{ROOT}126", f"{ROOT}1266"):
        assert scores(booked.analyze(moves)) == scores(analyst.analyze(moves))
    assert not booked.analyze(ROOT, exact=exact_book).searched
    assert booked.analyze(ROOT).searched != exact_book


def test_a_lookup_never_searches(solver):
    booked, nodes = Analyst(proven_book(), solver), solver.nodes
    inside, edge, outside = (booked.lookup(Position.from_moves(moves)) for moves in (ROOT, f"{ROOT}126", "4"))
    assert all(bounds.score is not None for bounds in (inside.value, edge.value, *filter(None, inside.columns)))
    assert outside.value.outcome is None
    assert booked.lookup(Position.from_moves("1212121")) == (Bounds(-18, -18), [None] * 7)
    assert solver.nodes == nodes


def test_scores_are_put_in_words(analyst):
    assert analyst.analyze("121212", stop=Stop(0)).columns[0].words == "wins with its 4th disc, at once"
    assert analyst.analyze("226744515337").columns[3].words == "wins with its 15th disc, in 9 more moves"
    columns = analyst.analyze("55466554422442623").columns
    assert [columns[index].words for index in (1, 5, 6)] == [
        "draws",
        "loses to Red's 15th disc, in 6 more moves",
        "loses to Red's 10th disc, on the next move",
    ]


def test_tactics_need_no_time(analyst):
    assert warnings(analyst, "121212") == [("win", [1]), ("threat", [2])]
    assert warnings(analyst, "12121") == [("block", [1])]
    assert warnings(analyst, "4455") == [("makes_double_threat", [3]), ("makes_double_threat", [6])]
    assert warnings(analyst, "44553") == [("double_threat", [2, 6]), ("lost", [1, 2, 3, 4, 5, 6, 7])]
    assert warnings(analyst, "1122337") == [("block", [4])]
    analysis = analyst.analyze("55466554422442623", stop=Stop(0))
    assert analysis.warnings[0].text == "Do not play column 7: it lets Red win directly above."
    red = analysis.threats[Colour.RED]
    assert (red.cells, red.odd, red.even) == ([(3, 6), (7, 2)], 0, 2)


def test_two_threats_on_top_of_each_other_are_a_double_threat(analyst):
    board = ".......\n" * 3 + "ooo....\nxxx...o\nxxx..oo"
    assert warnings(analyst, read_position(board, to_move="o"))[0] == ("double_threat", [4])


def test_a_lost_position_is_called_lost_with_its_longest_defence(analyst):
    assert analyst.analyze("131327334377776").warnings[-1].text == "Yellow is lost: the longest defence is column 4."


def test_a_finished_game_shows_its_winner_and_four_cells(analyst):
    won, drawn = analyst.analyze("1212121"), analyst.analyze(DRAWN_GAME)
    assert (won.winner, won.score, won.winning_cells) == (Colour.RED, -18, [(1, 1), (1, 2), (1, 3), (1, 4)])
    assert (drawn.finished, drawn.winner, drawn.score, drawn.ranking) == (True, None, 0, [])


def test_a_board_that_no_game_reaches_is_solved_with_a_note(analyst):
    board = "/".join(["......."] * 4 + [".xxx...", ".ooo..."])
    analysis = analyst.analyze(board, stop=Stop(0))
    assert analysis.moves is None
    assert [("No order" in note, "Red (x, 1)" in note) for note in analysis.notes] == [(False, True), (True, False)]
    assert (analysis.score, analysis.words) == (
        -18,
        "With best play, Red loses to Yellow's 4th disc, on the next move.",
    )


def test_threads_may_share_an_analyst(analyst):
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda moves: scores(analyst.analyze(moves, stop=Stop(60))), LATE))
    assert found == [naive_columns(Position.from_moves(moves)) for moves in LATE]


def test_a_time_limit_is_seconds_or_a_name():
    assert [parse_time(time) for time in ("fast", "Standard", "deep", "0.5", 2, "3s")] == [1, 3, 7, 0.5, 2, 3]
    for wrong in ("soon", "-1", "nan", "inf", ""):
        with pytest.raises(InputError, match="not a time limit"):
            parse_time(wrong)


def test_the_perfect_level_plays_a_best_column(analyst):
    for seed, moves in enumerate(LATE):
        position = Position.from_moves(moves)
        for stop in (None, Stop(60)):
            column = analyst.move(moves, seed=seed, stop=stop)
            assert (naive_columns(position)[column - 1], column.proven) == (naive_score(position), True)
    with pytest.raises(GameOverError):
        analyst.move("1212121")
    with pytest.raises(InputError, match="not a level"):
        analyst.move("", "grandmaster")


def test_a_move_that_was_not_proven_says_so_and_is_still_an_int(analyst):
    guess = analyst.move("21571572542777", stop=Stop(0))
    assert (guess.proven, pickle.loads(pickle.dumps(guess)).proven, f"{guess}") == (False, False, str(int(guess)))
    assert not analyst.move("717171", "hard").proven
    assert analyst.move("717171", stop=Stop(0)).proven


def test_whenever_it_is_stopped_the_perfect_level_plays_no_column_that_is_proven_worse(analyst, monkeypatch):
    asked = []

    def remembered(*arguments):
        asked.append(Knowledge(*arguments))
        return asked[-1]

    monkeypatch.setattr("c4book.analysis.analyst.Knowledge", remembered)
    seen = set()
    for moves in random_games(12, range(18, 26)):
        position, truth = Position.from_moves(moves), analyst.analyze(moves).best
        for looks in range(0, 40, 2):
            column = analyst.move(moves, seed=looks, stop=AfterLooks(looks))
            known = asked[-1].columns(position)
            assert known[column].high >= max(bounds.low for bounds in known.values())
            assert column in truth or not column.proven
            seen.add(column.proven)
    assert seen == {True, False}


def test_moves_and_reviews_take_columns_from_zero_and_answer_from_one(analyst):
    assert analyst.move("606060", zero_based=True) == 7
    assert analyst.review([0, 1, 0], zero_based=True, stop=Stop(0)).moves == "121"


@pytest.mark.parametrize("level", ["easy", "medium", "hard", "perfect"])
def test_every_level_wins_and_blocks_even_without_time(analyst, level):
    assert analyst.move("717171", level, stop=Stop(0)) == analyst.move("71717", level, stop=Stop(0)) == 7


def test_a_seed_repeats_a_move_and_seeds_vary(analyst):
    moves = [analyst.move("4", "easy", seed=seed) for seed in range(12)]
    assert moves == [analyst.move("4", "easy", seed=seed) for seed in range(12)]
    assert len(set(moves)) > 1


def expected_grade(before, after):
    if after == before:
        return Grade.BEST
    if Outcome.of(after) is Outcome.of(before):
        return Grade.SLOWER if after > 0 else Grade.SOONER
    return Grade.LOSES if after < 0 else Grade.THROWS_AWAY


def test_a_review_grades_late_moves_as_trying_everything_does(analyst):
    seen = set()
    for moves in random_games(25, [40], seed=2):
        for review in analyst.reviews(moves):
            late = review.grades[32:]
            if all(move.grade is Grade.BEST or move.better for move in review.grades[31:]):
                break
        for move in late:
            columns = naive_columns(Position.from_moves(moves[: move.number - 1]))
            before, after = max(score for score in columns if score is not None), columns[move.column - 1]
            assert move.grade is expected_grade(before, after)
            assert move.turning_point == (Outcome.of(before) is not Outcome.of(after))
            assert {columns[column - 1] for column in move.better} == ({before} if before != after else set())
            seen.add(move.grade)
    assert seen == set(Grade)


def test_a_review_without_time_grades_only_what_is_plain(analyst):
    review = analyst.review("1212131", stop=Stop(0))
    assert (review.complete, review.winner) == (False, Colour.RED)
    assert [move.grade for move in review.grades] == [None] * 6 + [Grade.BEST]


def test_a_grid_cannot_be_reviewed(analyst):
    with pytest.raises(InputError, match="needs the moves"):
        analyst.review(str(Position.from_moves("445")))


@pytest.mark.parametrize(("board", "plies"), [("6x5", range(21, 29)), ("10x6", range(51, 57))])
def test_other_boards_agree_with_trying_everything(solver, board, plies):
    games, analyst = random_games(8, plies, board=board), Analyst(solver=solver, board=board)
    expected = [naive_columns(Position.from_moves(moves, board)) for moves in games]
    for moves, columns in zip(games, expected, strict=True):
        analysis = c4book.analyze(Position.from_moves(moves, board), solver=solver)
        assert (analysis.size, scores(analysis)) == (board, columns)
        assert analysis.best == analyst.scores(Position.from_moves(moves, board)).best()
        assert columns[analyst.move(moves) - 1] == analysis.score
    many = c4book.analyze_many(games, board=board, solver=solver).columns.tolist()
    assert many == [[-128 if score is None else score for score in columns] for columns in expected]


def test_a_small_board_is_reviewed_from_its_first_move(solver):
    review = Analyst(solver=solver, board="5x4").review("1312131")
    assert (review.size, review.complete, review.winner) == ("5x4", True, Colour.RED)
    assert review.grades[0].before.score == 0  # as published
    assert (review.grades[5].after.score, review.grades[5].better) == (-7, [1])


def test_a_book_brings_its_board_and_the_shipped_one_serves_only_its_own(solver):
    assert Analyst(solver=solver, board="8x7").book is None
    with pytest.raises(InputError, match="book for the 7x6 board, not for 8x7"):
        Analyst(proven_book(), solver, "8x7")


def test_on_a_large_board_the_perfect_level_falls_back_on_the_estimate_unasked(solver, monkeypatch):
    monkeypatch.setattr("c4book.analysis.analyst._LARGE_BOARD_SECONDS", 0.2)
    column = Analyst(solver=solver, board="10x6").move("")
    assert (column in range(3, 9), column.proven) == (True, False)


def test_discs_are_counted_in_words_on_any_board():
    start = Position.empty("10x6")
    said = [in_words(Bounds(score, score), start, Colour.RED).split()[3] for score in (20, 19, 18, 10, 9, 8, 7)]
    assert said == ["11th", "12th", "13th", "21st", "22nd", "23rd", "24th"]
