"""Checks strategies for Connect Four by playing them against every reply. It needs only Python 3.10 or later.

`python3 check.py` checks each .txt file beside it, or those that you name. `Strategy(file).move("4453")` plays.
To believe the verdict, read Board, play_out and check: however Strategy chooses a move, they judge it by the rules.
"""

import argparse
import re
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

HEAD = r"board (\d\d?)x(\d\d?) first (red|yellow) start (\w+|-) claim (red|yellow) (wins|does not lose)"
Ranks = dict[int, int]  # the lower a cell's number, the sooner it is played


class Board:
    """The rules. A set of cells is a number with a bit for each: up each column, with an unused bit on top."""

    def __init__(self, width: int, height: int) -> None:
        if not (4 <= width <= 12 and 4 <= height <= 13):
            raise ValueError(f"there is no {width}x{height} board")
        names = "123456789" if width <= 9 else "abcdefghijkl"
        self.columns = [[1 << (x * (height + 1) + y) for y in range(height)] for x in range(width)]
        self.name = {cell: names[x] for x, column in enumerate(self.columns) for cell in column}
        self.mirror = {self.columns[x][y]: self.columns[-1 - x][y] for x in range(width) for y in range(height)}
        self.full, self.bottom = sum(self.name), sum(column[0] for column in self.columns)
        # The distances to the next three cells of a line: upwards, across and along the two diagonals.
        self.steps = [(step, 2 * step, 3 * step) for step in (1, height + 1, height + 2, height)]
        self.cells = lru_cache(1 << 18)(lambda cells: tuple([cell for cell in self.name if cell & cells]))
        self.winning = cache(self._winning)

    def _winning(self, mine: int) -> int:
        """The cells, empty or not, that make four in a line with three of mine."""
        cells = 0
        for one, two, three in self.steps:
            before, after = mine << one, mine >> one  # the cells with one of mine just before them, and just after
            cells |= before & (mine << two) & (mine << three | after) | after & (mine >> two) & (mine >> three | before)
        return cells & self.full

    def playable(self, discs: int) -> int:
        """The lowest empty cell of each column."""
        return (discs + self.bottom) & self.full

    def replay(self, moves: str) -> list[int]:
        """The cells that these moves fill. Only the last may make four."""
        played: list[int] = []
        for number, move in enumerate(moves, 1):
            landing = [cell for cell in self.cells(self.playable(sum(played))) if self.name[cell] == move]
            if not landing or (played and played[-1] & self.winning(sum(played[-3::-2]))):
                raise ValueError(f"move {number} of {moves[:200]} is not legal")
            played += landing
        return played


def position(played: list[int]) -> tuple[int, int]:
    """The discs of the side to move, and all discs."""
    return sum(played[-2::-2]), sum(played)


class Strategy:
    """A strategy's file, which explains its own format."""

    def __init__(self, file: str | Path) -> None:
        text = Path(file).read_text("utf-8-sig").lower()
        rows = [(n, words) for n, row in enumerate(text.split("\n"), 1) if (words := row.partition("#")[0].split())]
        if not (head := re.fullmatch(HEAD, " ".join(word for _, words in rows[:4] for word in words))):
            raise ValueError("a strategy begins with the four lines board, first, start and claim")
        self.board, self.start = Board(int(head[1]), int(head[2])), head[4].strip("-")
        self.side, self.must_win = int(head[3] != head[5]), head[6] == "wins"  # The side that began is 0.
        where = f"after {self.start}" if self.start else "from the start"
        self.claim = f"On {head[1]}x{head[2]}, where {head[3].title()} begins, {where}: {head[5].title()} {head[6]}"
        self.no_chart = {cell: place for place, cell in enumerate(self.board.name)}
        self.lines: dict[tuple[int, int], tuple[int, int, Ranks]] = {}  # the line's number, its move and its chart
        for number, words in rows[4:]:
            try:
                self._add(number, words)
            except ValueError as error:
                raise ValueError(f"line {number}: {error}") from None

    def _add(self, number: int, words: list[str]) -> None:
        if len(words) not in (2, 3) or len(words[1]) != 1:
            raise ValueError("a line has the moves so far, one move and perhaps a chart")
        *played, move = self.board.replay(("" if words[0] == "-" else words[0]) + words[1])
        empty = [[cell for cell in column if cell not in (*played, move)] for column in self.board.columns]
        ranks, mirror = self.no_chart, self.board.mirror
        if words[2:]:
            if not re.fullmatch("/".join(f"[0-9]{{{len(column)}}}" for column in empty), words[2]):
                raise ValueError("the chart does not have a digit for each empty cell")
            digits = zip((cell for column in empty for cell in column), words[2].replace("/", ""), strict=True)
            ranks = {cell: ranks[cell] - int(digit) * len(ranks) for cell, digit in digits}
        if position(played) in self.lines:
            raise ValueError("an earlier line is for the same position, or its mirror image")
        mirrored = {mirror[cell]: rank for cell, rank in ranks.items()}
        self.lines[position([mirror[cell] for cell in played])] = number, mirror[move], mirrored
        self.lines[position(played)] = number, move, ranks

    def follow(self, ranks: Ranks, mine: int, discs: int) -> int:
        """The move by a chart: four, a block, a double threat, or the best in rank that is not beneath their four."""
        board, winning = self.board, self.board.winning
        playable, danger = board.playable(discs), winning(mine ^ discs)
        moves = board.cells(playable & winning(mine) or playable & danger or playable & ~(danger >> 1) or playable)
        if len(moves) == 1:
            return moves[0]
        for move in moves:
            threats = winning(mine | move)
            at_once = threats & (playable ^ move | move << 1)
            if at_once and (at_once & (at_once - 1) or at_once << 1 & threats):
                return move
        return min(moves, key=ranks.__getitem__)

    def move(self, moves: str) -> str:
        """The next move after these, which are spelt as in the file and have kept to the strategy since its start."""
        played, ranks, begun = self.board.replay(moves), self.no_chart, len(self.start)
        start = self.board.replay(self.start)
        if position(played[:begun]) not in (position(start), position([self.board.mirror[cell] for cell in start])):
            raise ValueError(f"the strategy starts after {self.start}")
        if len(moves) % 2 != self.side or sum(played) == self.board.full:
            raise ValueError("it is not the strategy's turn")
        for count in range(begun + (begun + self.side) % 2, len(moves) + 1, 2):
            mine, discs = position(played[:count])
            line = None if self.board.playable(discs) & self.board.winning(mine) else self.lines.get((mine, discs))
            _, cell, ranks = line or (0, self.follow(ranks, mine, discs), ranks)
            if played[count:] and played[count] != cell:
                raise ValueError(f"move {count + 1} left the strategy")
        return self.board.name[cell]


load = lru_cache(1)(Strategy)


def play_out(file: Path, start: str) -> dict[int, str]:
    """Plays every game from these moves, to its end or to another line. Gives a game to each line that it reached."""
    strategy, board, reached, seen = load(file), load(file).board, dict[int, str](), set()
    board.winning.cache_clear()
    played = board.replay(start)
    if played and played[-1] & board.winning(sum(played[-3::-2])):
        raise ValueError(f"the game is over after {start}")
    ranks = strategy.lines.get(position(played), (0, 0, strategy.no_chart))[2]
    cells, playable, winning, name = board.cells, board.playable, board.winning, board.name

    def turn(mover: int, discs: int, game: str) -> None:
        moves, is_my_turn = playable(discs), len(game) % 2 == strategy.side
        if fours := moves & winning(mover):
            if not is_my_turn:
                raise ValueError(f"the game {game}{name[cells(fours)[0]]} beats the strategy")
        elif not moves:
            if strategy.must_win:
                raise ValueError(f"the game {game} beats the strategy, as it is a draw")
        elif is_my_turn:
            line = strategy.lines.get((mover, discs))
            if line and game != start:
                reached.setdefault(line[0], game)
            elif (move := line[1] if line else strategy.follow(ranks, mover, discs)) in cells(moves):
                turn(mover ^ discs, discs | move, game + name[move])
            else:
                raise ValueError(f"the strategy has no legal move after {game}")
        elif (mover, discs) not in seen:
            seen.add((mover, discs))
            for move in cells(moves):
                turn(mover ^ discs, discs | move, game + name[move])

    turn(*position(played), start)
    seen.clear()
    return reached


def check(file: Path, spread: Callable[..., Any] = map) -> str:
    """What the file proves: no game goes wrong before it reaches a line, nor from any such line to the next."""
    strategy, games, done = load(file), [load(file).start], set[int]()
    while games:
        reached = {line: game for lines in spread(partial(play_out, file), games) for line, game in lines.items()}
        games = [game for line, game in reached.items() if line not in done]
        done.update(reached)
    opening = f", by playing {strategy.move(strategy.start)}" if len(strategy.start) % 2 == strategy.side else ""
    return f"{strategy.claim}{opening}."


def main() -> int:
    parser, faults = argparse.ArgumentParser(description=__doc__), 0
    parser.add_argument("files", nargs="*", type=Path, default=sorted(Path(__file__).parent.glob("*.txt")))
    parser.add_argument("--cpus", type=int, help="cores to use; by default, all")
    if not (asked := parser.parse_args()).files or (asked.cpus is not None and asked.cpus < 1):
        parser.error("name at least one strategy, and at least one core")
    with ProcessPoolExecutor(asked.cpus) as pool:
        for file in asked.files:
            try:
                print(f"PROVEN {file.name}: {check(file, partial(pool.map, chunksize=4))}", flush=True)
            except (OSError, ValueError) as error:
                print(f"FAULT {file.name}: {error}", flush=True)
                faults += 1
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
