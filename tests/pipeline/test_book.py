import itertools
import random
import subprocess
import sys
import zlib

import numpy as np
import pytest

from c4book.book import ABSENT, Book, BookError, DamagedBookError, Header, NotInBookError, encode_book
from c4solver import Bounds, InputError, Outcome, Position, bitboard
from c4solver.geometry import STANDARD
from c4solver.keys import BadKeyError
from random_games import random_game
from toy_books import DRAWN_GAME, ROOT, batch, book_of, games, made_up, proven, proven_book, save

OPENINGS = [("", 5), ("44", 6), ("1", 5), ("17", 6), ("1771", 7), ("4444441", 9)]


def painted_boards(ply):
    """Every board with this many discs and the right number of each colour, whether a game reaches it or not."""
    for columns in itertools.combinations_with_replacement(STANDARD.columns, ply):
        if all(columns.count(column) <= STANDARD.height for column in STANDARD.columns):
            cells = [STANDARD.cell(column, columns[:place].count(column) + 1) for place, column in enumerate(columns)]
            yield from (Position(sum(own), sum(cells)) for own in itertools.combinations(cells, ply // 2))


def codes(positions):
    return np.array([bitboard.encode(STANDARD, position.mover, position.discs) for position in positions])


@pytest.mark.parametrize(("root", "depth"), OPENINGS[:4])
def test_every_painted_board_gets_its_own_value_or_none(root, depth):
    values = made_up(root, depth)
    book = book_of(values, root, depth)
    boards = [board for ply in range(7) for board in painted_boards(ply)]
    expected = [values.get(board.key, ABSENT) for board in boards]
    assert book.get_many(codes(boards)).tolist() == expected
    assert [book.get(board, Bounds(ABSENT, ABSENT)).score for board in boards] == expected


@pytest.mark.parametrize(("root", "depth"), [*OPENINGS, (DRAWN_GAME[:36], 42), ("", 0)])
def test_batches_give_each_position_once(root, depth):
    values = made_up(root, depth)
    book = book_of(values, root, depth)
    listed = [(ply, *row) for ply in book.plies for rows in book.batches(ply) for row in zip(*rows, strict=True)]
    assert sorted(listed) == sorted((Position.from_key(key).ply, key, value) for key, value in values.items())
    assert len(book) == len(values)


def test_sixteen_discs_above_a_root_are_found():
    root, random = DRAWN_GAME[:20], np.random.default_rng(0)
    positions = []
    for _ in range(200):
        position = Position.from_moves(root)
        while position.ply <= 36 and not position.finished:
            positions.append(position)
            position = position.play(int(random.choice(position.legal_columns)))
    positions.append(Position.from_moves(DRAWN_GAME[:36]))
    values = {position.key: position.key % 37 - 18 for position in positions}
    book = book_of(values, root, 36)
    assert [book.probe(position.mirror()).score for position in positions] == [values[p.key] for p in positions]
    assert len(book) == len(values)


def test_numbers_that_are_no_board_are_absent():
    book, empty = book_of(made_up("", 4), "", 4), Position().key
    junk = [0, -1, 1, -(1 << 63), (1 << 63) - 1, empty | 1 << 49, empty | 1 << 60, empty - 1, (1 << 49) - 1]
    junk += np.random.default_rng(0).integers(-(1 << 63), 1 << 63, 10_000).tolist()
    assert set(book.lookup(np.array(junk)).tolist()) == {ABSENT}


@pytest.mark.parametrize("method", [Book.get_many, Book.probe_many, Book.columns_many])
@pytest.mark.parametrize("keys", [["4453"], [4453], np.array([Position().key, 4453]), np.array([1.0]), [-1], [1 << 70]])
def test_what_is_no_key_is_refused(method, keys):
    with pytest.raises(BadKeyError, match="not a key on the 7x6 board"):
        method(book_of(made_up("", 2), "", 2), keys)


def test_an_array_of_keys_keeps_its_shape():
    book = book_of(made_up("", 2), "", 2)
    assert book.probe_many(np.full((2, 3), Position().key)).shape == (2, 3)
    assert book.columns_many(np.full((2, 3), Position().key)).shape == (2, 3, 7)
    assert book.get_many([]).shape == (0,)


def test_probe_raises_where_get_gives_the_default():
    book = book_of(made_up("44", 4), "44", 4)
    assert "443" in book
    assert (book.get("43"), book.get("44333", "none")) == (None, "none")
    with pytest.raises(NotInBookError, match="up to 4 discs that follow 44"):
        book.probe("43")
    with pytest.raises(NotInBookError, match=f"key {Position().key}"):
        book.probe_many([Position.from_moves("44").key, Position().key])


@pytest.mark.parametrize(("root", "plies"), [(ROOT, 3), (DRAWN_GAME[:36], 6)])
def test_columns_equal_the_solvers_on_both_sides_of_the_mirror(solver, root, plies):
    book = proven_book(root, plies)
    inner = [side for p in games(root, book.depth - 1) for side in (p, p.mirror())]
    expected = [solver.columns(position) for position in inner]
    assert [book.columns(position) for position in inner] == expected
    assert book.columns_many(codes(inner)).tolist() == [[b.score if b else ABSENT for b in row] for row in expected]


def test_the_deepest_ply_has_a_value_but_no_columns():
    book = proven_book()
    deepest = next(position for position in games(ROOT, book.depth) if position.ply == book.depth)
    assert deepest in book
    assert book.columns(deepest) is None
    last = DRAWN_GAME[:41]
    assert book_of(made_up(last, 41), last, 41).columns(last) is None


def test_a_position_that_the_book_lacks_has_no_columns_even_if_they_need_no_lookup():
    lacking = DRAWN_GAME[:41]
    book = book_of(made_up(lacking[:-1], 40), lacking[:-1], 42)
    assert lacking not in book
    assert book.columns(lacking) is None


def test_a_missing_child_is_never_taken_for_a_full_column_or_a_value():
    values = made_up("", 1)
    del values[Position.from_moves("4").key]
    book = book_of(values, "", 1)
    assert book.columns("") is None
    assert book.get_many([Position.from_moves("4").key], default=99).tolist() == [99]
    assert (book.columns_many(Position().key) == ABSENT).tolist() == [column == 4 for column in STANDARD.columns]


def test_a_win_draw_loss_book_claims_no_more_than_the_outcome():
    book, scores = proven_book(exact=False), proven(ROOT, len(ROOT) + 3)
    assert {Outcome.of(score) for score in scores.values()} == set(Outcome)
    for key, score in scores.items():
        bounds = book.probe(Position.from_key(key))
        assert bounds.low <= score <= bounds.high
        assert (bounds.outcome, bounds.score) == (Outcome.of(score), None if score else 0)


def test_the_columns_of_a_win_draw_loss_book_hold_the_true_scores():
    book, exact = proven_book(exact=False), proven_book()
    inner = list(games(ROOT, book.depth - 1))
    for position in inner:
        for column, bounds, score in zip(
            STANDARD.columns, book.columns(position), exact.columns(position), strict=True
        ):
            assert bounds == score or (bounds & score, bounds.outcome) == (score, score.outcome)
            if bounds and not position.play(column).finished:
                assert bounds == -book.probe(position.play(column))
    scores = exact.columns_many(codes(inner))
    assert (book.columns_many(codes(inner)) == np.where(scores == ABSENT, ABSENT, np.sign(scores))).all()


def test_the_bytes_do_not_depend_on_order_or_batching():
    header, (keys, values) = Header(5, True), batch(made_up("", 5))
    parts = np.array_split(np.random.default_rng(0).permutation(len(keys)), 7)
    assert encode_book(header, [(keys, values)]) == encode_book(header, ((keys[part], values[part]) for part in parts))


@pytest.mark.parametrize(
    ("board", "plies", "version"), [("8x7", 44, 1), ("8x7", 45, 2), ("12x9", 0, 1), ("9x13", 60, 2)]
)
def test_a_book_of_another_board_reads_back_in_the_oldest_format_that_holds_its_root(board, plies, version, tmp_path):
    root = random_game(random.Random(0), plies, board)
    values, positions = made_up(root, plies + 3, board), games(root, plies + 3, board)
    file = save(book_of(values, root, plies + 3, board=board), tmp_path / "b.c4b")
    book = Book(file)
    assert (file.read_bytes()[6], book.geometry.name, book.root, len(book)) == (version, board, root, len(values))
    assert [book.probe(moves).score for moves in positions.values()] == [values[p.key] for p in positions]
    assert book.probe_many(list(values)).tolist() == list(values.values())
    with pytest.raises(InputError, match=f"for the {board} board, and this position is on 7x6"):
        book.get(Position())


def test_the_writer_refuses_what_the_header_does_not_cover():
    with pytest.raises(BookError, match="outside"):
        book_of(made_up("", 3), "", 2)
    with pytest.raises(BookError, match="between -1 and 1"):
        encode_book(Header(2, False), [batch(made_up("", 2))])


def test_books_keep_within_their_size_limits():
    assert len(encode_book(Header(10, False), [])) <= 1_500_000
    assert len(encode_book(Header(12, True), [])) <= 12_000_000


@pytest.fixture(scope="module")
def data():
    return bytes(encode_book(Header(2, True, "4"), [batch(made_up("4", 2))]))


def resealed(data, place, replacement):
    body = data[:place] + replacement + data[place + len(replacement) : -4]
    return body + zlib.crc32(body).to_bytes(4, "little")


def test_every_flipped_bit_and_every_cut_is_refused(data):
    flipped = [data[:n] + bytes([data[n] ^ 1 << bit]) + data[n + 1 :] for n in range(len(data)) for bit in range(8)]
    for damaged in [*flipped, *(data[:size] for size in range(len(data)))]:
        with pytest.raises(BookError):
            Book.from_bytes(damaged)
    with pytest.raises(DamagedBookError, match="truncated"):
        Book.from_bytes(data[:-1])
    with pytest.raises(DamagedBookError, match=f"{len(data) + 1} bytes, not {len(data)}"):
        Book.from_bytes(data + b"\0")


@pytest.mark.parametrize(
    ("place", "replacement", "message"),
    [
        (6, b"\3", "format 3.*upgrade"),
        (6, b"\0", "format 0"),
        (8, b"\10", "calls for"),
        (9, b"\3", "no 7x3 board"),
        (10, b"\3", "calls for"),
        (10, b"\1", "calls for"),
        (10, b"\0", "depth must be from 1"),
        (12, b"9", "not a column"),
    ],
)
def test_a_header_that_cannot_be_honoured_is_refused_despite_its_checksum(data, place, replacement, message):
    with pytest.raises(BookError, match=message):
        Book.from_bytes(resealed(data, place, replacement))


def test_files_that_are_no_book_are_named(tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "text").write_text("4453 -2\n")
    for name, message in {"empty": "is empty", "text": "not a c4book", "gone": "No such file", ".": "folder"}.items():
        with pytest.raises(BookError, match=message):
            Book(tmp_path / name)


def test_a_closed_book_answers_nothing(tmp_path):
    with Book(save(book_of(made_up("", 2), "", 2), tmp_path / "b.c4b")) as book:
        assert "4" in book
    with pytest.raises(ValueError, match="released"):
        book.get("4")


def test_a_lookup_loads_no_heavy_library(tmp_path):
    path = save(book_of(made_up("", 2), "", 2), tmp_path / "b.c4b")
    script = f"import sys, c4book; c4book.Book({str(path)!r}).probe('4'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True, timeout=60)
    assert not {"numba", "pyarrow", "pydantic", "duckdb", "ray"} & set(loaded.stdout.split())
