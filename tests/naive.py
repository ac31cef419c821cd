"""Connect Four the slow and obvious way, sharing no code with the product: a board is a string of x and o a column."""

from functools import cache

EMPTY = ("",) * 7


def lines(width, height):
    return [
        [(column + step * across, row + step * up) for step in range(4)]
        for column in range(width)
        for row in range(height)
        for across, up in ((1, 0), (0, 1), (1, 1), (1, -1))
        if column + 3 * across < width and 0 <= row + 3 * up < height
    ]


LINES = lines(7, 6)


@cache
def lines_through(cell, width, height):
    return [line for line in lines(width, height) if cell in line]


def discs(board):
    return sum(map(len, board))


def play(board, column, height=6):
    """The board after a move in a column, counted from 0, and whether that move made four."""
    mark = "xo"[discs(board) % 2]
    after = (*board[:column], board[column] + mark, *board[column + 1 :])
    through = lines_through((column, len(board[column])), len(board), height)
    return after, any(all(after[c][r : r + 1] == mark for c, r in line) for line in through)


def board_of(moves, width=7):
    """The moves are digits from 1, or letters."""
    board = [""] * width
    for number, move in enumerate(moves):
        board[int(move) - 1 if move.isdigit() else ord(move) - ord("a")] += "xo"[number % 2]
    return tuple(board)


def column_scores(board, height=6):
    scores = []
    for column in range(len(board)):
        if len(board[column]) == height:
            scores.append(None)
        else:
            after, won = play(board, column, height)
            scores.append((len(board) * height - discs(board) + 1) // 2 if won else -score(after, height))
    return scores


@cache
def score(board, height=6):
    """By trying every game to its end."""
    return max((found for found in column_scores(board, height) if found is not None), default=0)
