import csv

import pytest

from c4book.builds.identity import Identity
from c4book.builds.shards import census, positions, shards_of
from c4solver import InputError, Position

ROOTS = [
    ("", 5),
    ("3", 6),  # some positions after it have mirrors that also follow it
    ("44", 7),
    ("1177", 8),
    ("121212", 10),  # games end
    ("44444412555551", 18),
    ("2252576253462244111563365343671351441", 42),  # the board fills
]


def naive_plies(root, depth):
    """Every board that follows the root, by playing every move."""
    boards = {Position.from_moves(root)}
    for ply in range(len(root), depth + 1):
        yield ply, boards
        boards = {board.play(column) for board in boards for column in board.legal_columns}


@pytest.mark.parametrize(("root", "depth"), ROOTS)
def test_shards_hold_each_unfinished_position_once_with_moves_that_reach_it(root, depth):
    for ply, boards in naive_plies(root, depth):
        listings = [positions(shard) for shard in shards_of(Identity(depth, root=root), ply)]
        keys = [key for listing in listings for key in listing.keys.tolist()]
        assert sorted(keys) == sorted({board.key for board in boards if not board.finished})
        moves = [root + "".join(map(str, order)) for listing in listings for order in listing.orders]
        assert [Position.from_moves(played).key for played in moves] == keys


@pytest.mark.parametrize(("root", "depth"), ROOTS)
def test_the_census_counts_what_playing_every_move_finds(root, depth):
    for ply, boards in naive_plies(root, depth):
        unfinished = {board.key: board for board in boards if not board.finished}.values()
        quiet = [board for board in unfinished if not any(board.play(column).won for column in board.legal_columns)]
        counted = map(sum, zip(*map(census, shards_of(Identity(depth, root=root), ply)), strict=True))
        assert list(counted) == [len(unfinished), len(quiet), len(boards)]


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
    ],
)
def test_an_impossible_build_is_refused_with_its_cause(settings, cause):
    with pytest.raises(InputError, match=cause):
        Identity(**settings)
