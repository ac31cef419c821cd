"""A few late positions with their scores by brute force, and ways to write them into data files."""

from c4solver import Position
from random_games import naive_cells, naive_score, random_games

GAMES = random_games(6, range(33, 38))
SCORES = [naive_score(Position.from_moves(moves)) for moves in GAMES]
A, B, C = GAMES[:3]
UCI_HEADER = ",".join(f"{column}{row}" for column in "abcdefg" for row in range(1, 7))


def kaggle(moves):
    return [cell for row in naive_cells(moves) for cell in row]


def kaggle_fields(moves):
    return ",".join(map(str, kaggle(moves)))


def uci(moves, symbols="bxo"):
    return ",".join(symbols[row[column]] for column in range(7) for row in reversed(naive_cells(moves)))


def lines(pattern, spell=str):
    """A line for each game. In the pattern, {0} is the game as spelt and {1} its number."""
    return "".join(pattern.format(spell(moves), number) for number, moves in enumerate(GAMES))


def episode(moves):
    """As Kaggle's replays are: only the first agent sees the board, and the one who waits has the action 0."""
    steps = []
    for ply in range(len(moves) + 1):
        actions = [int(moves[ply - 1]) - 1 if ply and (ply - 1) % 2 == agent else 0 for agent in (0, 1)]
        views = [{"board": kaggle(moves[:ply]), "mark": 1}, {"mark": 2}]
        steps.append([{"action": action, "observation": view} for action, view in zip(actions, views, strict=True)])
    return {"configuration": {"columns": 7, "rows": 6, "inarow": 4}, "steps": steps}
