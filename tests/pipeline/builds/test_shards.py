import csv
import functools

import pytest

from c4book.book import SHIPPED
from c4book.builds.identity import Identity
from c4book.builds.manifest import Manifest
from c4book.builds.shards import census, positions, shards_of
from c4solver import InputError, Position

OPENINGS = [
    Identity.of(depth, root=root, board=board)
    for board, root, depth in (
        ("7x6", "", 5),
        ("7x6", "3", 6),  # some positions after it have mirrors that also follow it
        ("7x6", "44", 7),
        ("7x6", "1177", 8),
        ("7x6", "121212", 10),  # games end
        ("7x6", "44444412555551", 18),
        ("7x6", "2252576253462244111563365343671351441", 42),  # the board fills
        ("6x5", "", 4),
        ("8x7", "888888", 9),  # the highest bit is used
        ("10x6", "", 3),
        ("10x6", "jijiji", 9),
    )
]


def naive_plies(identity):
    """Every board that follows the root, by playing every move."""
    boards = {identity.position}
    for ply in identity.plies:
        yield ply, boards
        boards = {board.play(column) for board in boards for column in board.legal_columns}


@pytest.mark.parametrize("identity", OPENINGS, ids=lambda identity: identity.name)
def test_shards_hold_each_unfinished_position_once_in_order_and_with_moves_that_reach_it(identity):
    for ply, boards in naive_plies(identity):
        listings = [positions(shard) for shard in shards_of(identity, ply)]
        keys = [key for listing in listings for key in listing.keys.tolist()]
        assert sorted(keys) == sorted({board.key for board in boards if not board.finished})
        orders = [order for listing in listings for order in listing.orders.tolist()]
        played = [functools.reduce(Position.play, order, identity.position) for order in orders]
        assert [board.key for board in played] == keys
        # Stored builds rely on this order, and on which of two mirrors is listed.
        first_of = {}
        for board in sorted(boards, key=lambda board: (board.discs, board.mover)):
            first_of.setdefault(board.key, board)
        assert played == [board for board in first_of.values() if not board.finished]


@pytest.mark.parametrize("identity", OPENINGS, ids=lambda identity: identity.name)
def test_the_census_counts_what_playing_every_move_finds(identity):
    for ply, boards in naive_plies(identity):
        unfinished = {board.key: board for board in boards if not board.finished}.values()
        quiet = [board for board in unfinished if not any(board.play(column).won for column in board.legal_columns)]
        counted = map(sum, zip(*map(census, shards_of(identity, ply)), strict=True))
        assert list(counted) == [len(unfinished), len(quiet), len(boards)]


def test_the_shipped_build_is_still_cut_into_the_same_shards():
    manifest = Manifest.decode(SHIPPED.with_suffix(".manifest.json").read_bytes(), "the shipped manifest")
    for ply in manifest.plies:
        shards = shards_of(manifest.identity, ply.ply)
        assert (len(shards), shards[0].size) == (len(ply.shard_rows), ply.shard_size)
        assert [census(shard).positions for shard in shards[::40]] == ply.shard_rows[::40]


def test_shards_are_smaller_where_searches_are_harder_but_never_countless():
    sizes = [shards_of(Identity.of(10, True, board=board), 10)[0].size for board in ("6x5", "7x6", "8x6")]
    assert sizes == sorted(sizes, reverse=True)
    assert len(shards_of(Identity.of(12, board="12x9"), 12)) <= 1 << 14


@pytest.mark.parametrize(
    ("board", "typed", "root"), [("7x6", "4, 4 3", "443"), ("7x6", "dD", "44"), ("10x6", "5 10", "ej")]
)
def test_a_root_is_the_same_build_however_it_is_typed(board, typed, root):
    assert Identity.of(6, root=typed, board=board) == Identity.of(6, root=root, board=board)


def test_counts_to_twelve_discs_are_the_published_ones(shared_data):
    a212693 = [1, 7, 49, 238, 1120, 4263, 16422, 54859, 184275, 558186, 1662623, 4568683, 12236101]
    with (shared_data / "counts.csv").open() as file:
        published = list(csv.DictReader(file))
    for ply, (row, boards) in enumerate(zip(published, a212693, strict=True)):
        counted = map(sum, zip(*map(census, shards_of(Identity(12), ply)), strict=True))
        assert list(counted) == [int(row["positions"]), int(row["positions"]) - int(row["immediate_wins"]), boards]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"depth": 17}, "from 0 to 16, not 17"),
        ({"depth": -1}, "from 0 to 16, not -1"),
        ({"depth": 1, "root": "44"}, "from 2 to 19, as it counts the 2 discs of the root"),
        ({"depth": 10, "root": "48"}, 'move 2 of "48"'),
        ({"depth": 10, "root": "1212121"}, "the game is over"),
        ({"depth": 17, "board": "4x4"}, "from 0 to 16, not 17$"),
        ({"depth": 14, "board": "10x6"}, "from 0 to 13, not 14: that book would have .* slots"),
        ({"depth": 4, "board": "13x4"}, "there is no 13x4 board"),
        ({"depth": 4, "root": "40"}, 'move 2 of "40"(?!.*zero_based)'),
    ],
)
def test_an_impossible_build_is_refused_with_its_cause(settings, cause):
    with pytest.raises(InputError, match=cause):
        Identity.of(**settings)
