"""Plays each level against the one below, and the perfect level, moving first, against all others and a random player.

Exits 1 unless each level wins its match and the perfect level wins every game that it begins.

    uv run python benchmarks/matches.py [--quick] [--book FILE]
"""

import argparse
import random
import sys
import time
from collections import Counter
from itertools import pairwise

from c4book.analysis import Analyst, Level
from c4solver import Position

RANDOM = "random"


def play(analyst: Analyst, players: tuple[str, str], seed: int) -> str | None:
    """The winner of one game."""
    position, chance = Position(), random.Random(seed)
    while not position.finished:
        player = players[position.ply % 2]
        column = (
            chance.choice(position.legal_columns) if player == RANDOM else analyst.move(position, player, seed=seed)
        )
        position = position.play(column)
    return player if position.won else None


def match(analyst: Analyst, one: str, other: str, games: int, take_turns: bool) -> tuple[int, int]:
    """Prints the result, and returns the wins of each."""
    start = time.perf_counter()
    wins = Counter(
        play(analyst, (other, one) if take_turns and seed % 2 else (one, other), seed) for seed in range(games)
    )
    result = f"{wins[one]:>4} won {wins[None]:>3} drawn {wins[other]:>3} lost"
    print(f"  {one:>8} against {other:<8}{result}{time.perf_counter() - start:7.1f} s", flush=True)
    return wins[one], wins[other]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--book", help="an exact book of 12 discs, by default the one that ships")
    parser.add_argument("--quick", action="store_true", help="10 games a match instead of 50")
    arguments = parser.parse_args()
    analyst, games, players = Analyst(arguments.book or True), 10 if arguments.quick else 50, [RANDOM, *Level]
    print("Taking turns to begin")
    results = [match(analyst, stronger, weaker, games, True) for weaker, stronger in pairwise(players)]
    print("The perfect level begins")
    won = sum(match(analyst, Level.PERFECT, other, games, False)[0] for other in players[:-1])
    played = games * len(players[:-1])
    print(f"The perfect level won {won} of {played} games.")
    sys.exit(won < played or any(wins <= losses for wins, losses in results))


if __name__ == "__main__":
    main()
