"""The search beside BitBully's: time, nodes and their ratio on each set, on one thread and with no book.

Both go through their Python interfaces, start each set with an empty table, and keep it through the set. Fresh sets
are drawn from the seed, so that nothing can be tuned to a file. Exits 1 if any value differs or a target is missed.

    uv run python benchmarks/search.py [--quick] [--seed N] [SET ...]
"""

import argparse
import random
import sys
import time
from pathlib import Path
from typing import NamedTuple

from bitbully import bitbully_core

from c4solver import IllegalMoveError, Outcome, Position, Solver, bitboard
from c4solver.geometry import STANDARD

DATA = Path(__file__).parents[2] / "shared" / "data"
PEER_TABLE = 8 << 22  # as many entries as BitBully has
SIGNS = {Outcome.WIN: 1, Outcome.DRAW: 0, Outcome.LOSS: -1}


class Set(NamedTuple):
    name: str
    exact: bool
    source: str | range  # a file of published scores, or the plies to draw from
    size: int
    target: float


SETS = [
    Set("sample-wdl", False, "ply10-sample.txt", 396, 16),
    Set("fresh-8-12-wdl", False, range(8, 13), 400, 16),
    Set("fresh-4-7-wdl", False, range(4, 8), 20, 1),
    Set("fresh-13-20-wdl", False, range(13, 21), 2000, 1),
    Set("fresh-21-30-wdl", False, range(21, 31), 5000, 1),
    Set("sample", True, "ply10-sample.txt", 396, 5),
    Set("begin-hard", True, "pons/begin-hard.txt", 50, 5),
    Set("begin-medium", True, "pons/begin-medium.txt", 200, 5),
    Set("begin-easy", True, "pons/begin-easy.txt", 1000, 3),
    Set("middle-medium", True, "pons/middle-medium.txt", 1000, 3),
    Set("middle-easy", True, "pons/middle-easy.txt", 1000, 1),
    Set("end-easy", True, "pons/end-easy.txt", 1000, 1),
    Set("fresh-4-7", True, range(4, 8), 10, 1),
    Set("fresh-8-12", True, range(8, 13), 150, 1),
    Set("fresh-13-20", True, range(13, 21), 1000, 1),
    Set("fresh-21-30", True, range(21, 31), 5000, 1),
]


class Run(NamedTuple):
    values: list[int]
    seconds: float
    nodes: int


def fresh_game(plies: range, chance: random.Random) -> str:
    """Random moves that leave something to search: the game goes on, and the mover cannot win at once."""
    ply = chance.choice(plies)
    while True:
        moves = "".join(chance.choices("1234567", k=ply))
        try:
            position = Position.from_moves(moves)
        except IllegalMoveError:
            continue
        if not position.finished and not bitboard.winning_moves(STANDARD, position.mover, position.discs):
            return moves


def run_ours(games: list[str], exact: bool, memory: int | None) -> Run:
    solver, positions = Solver(memory), [Position.from_moves(moves) for moves in games]
    solver.score(Position.from_moves("121212"))
    solver.clear()
    start = time.perf_counter()
    values = list(map(solver.score, positions)) if exact else [SIGNS[solver.outcome(each)] for each in positions]
    return Run(values, time.perf_counter() - start, solver.nodes)


def run_peer(games: list[str], exact: bool) -> Run:
    peer, boards = bitbully_core.BitBullyCore(), [bitbully_core.BoardCore() for _ in games]
    for board, moves in zip(boards, games, strict=True):
        board.setBoard([int(column) - 1 for column in moves])

    def sign(board: bitbully_core.BoardCore) -> int:
        """Asks first whether the first player wins, as we do."""
        if board.countTokens() % 2 == 0:
            return 1 if peer.negamax(board, 0, 1, 0) > 0 else -(peer.negamax(board, -1, 0, 0) < 0)
        return -1 if peer.negamax(board, -1, 0, 0) < 0 else int(peer.negamax(board, 0, 1, 0) > 0)

    start = time.perf_counter()
    values = [peer.mtdf(board, 0) for board in boards] if exact else list(map(sign, boards))
    return Run(values, time.perf_counter() - start, peer.getNodeCounter())


def games_of(chosen: Set, seed: int, quick: bool = False) -> tuple[list[str], list[int] | None]:
    """A set's games, and their published values if there are any."""
    size, published = chosen.size // (10 if quick else 1), None
    if isinstance(chosen.source, range):
        chance = random.Random(f"{seed} {chosen.name}")
        games = [fresh_game(chosen.source, chance) for _ in range(size)]
    else:
        rows = [line.split() for line in (DATA / chosen.source).read_text().splitlines()[:size]]
        games = [moves for moves, _ in rows]
        published = [int(score) if chosen.exact else SIGNS[Outcome.of(int(score))] for _, score in rows]
    return games, published


def compare(chosen: Set, seed: int, quick: bool) -> bool:
    games, published = games_of(chosen, seed, quick)
    peer, ours, small = (
        run_peer(games, chosen.exact),
        run_ours(games, chosen.exact, None),
        run_ours(games, chosen.exact, PEER_TABLE),
    )
    equal, ratio = peer.values == ours.values == small.values == (published or peer.values), peer.seconds / ours.seconds
    verdict = "VALUES DIFFER" if not equal else "met" if ratio >= chosen.target else "MISSED"
    print(
        f"| {chosen.name:<15} | {len(games):>5} | {peer.seconds:>8.3f} | {peer.nodes / 1e6:>7.2f} "
        f"| {ours.seconds:>6.3f} | {ours.nodes / 1e6:>6.2f} | {ratio:>5.1f}x "
        f"| {peer.seconds / small.seconds:>5.1f}x | {chosen.target}x {verdict} |",
        flush=True,
    )
    return verdict == "met"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="*", metavar="SET", help=", ".join(each.name for each in SETS))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--quick", action="store_true", help="a tenth of each set")
    options = parser.parse_args()
    chosen = [each for each in SETS if each.name in options.sets or not options.sets]
    print("| Set | Positions | BitBully s | M nodes | c4book s | M nodes | Ratio | With 2^22 entries | Target |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|---|")
    results = [compare(each, options.seed, options.quick) for each in chosen]
    sys.exit(not (results and all(results)))


if __name__ == "__main__":
    main()
