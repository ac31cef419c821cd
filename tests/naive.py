"""Connect Four the slow and obvious way, sharing no code with the product: a board is seven strings of x and o."""

from functools import cache

EMPTY = ("",) * 7
LINES = [
    [(column + step * across, row + step * up) for step in range(4)]
    for column in range(7)
    for row in range(6)
    for across, up in ((1, 0), (0, 1), (1, 1), (1, -1))
    if column + 3 * across < 7 and 0 <= row + 3 * up < 6
]
LINES_THROUGH = {(c, r): [line for line in LINES if (c, r) in line] for c in range(7) for r in range(6)}


def discs(board):
    return sum(map(len, board))


def play(board, column):
    """The board after a move in a column from 0 to 6, and whether that move made four."""
    mark = "xo"[discs(board) % 2]
    after = (*board[:column], board[column] + mark, *board[column + 1 :])
    lines = LINES_THROUGH[column, len(board[column])]
    return after, any(all(after[c][r : r + 1] == mark for c, r in line) for line in lines)


def board_of(moves):
    board = EMPTY
    for move in moves:
        board, _ = play(board, int(move) - 1)
    return board


def column_scores(board):
    scores = []
    for column in range(7):
        if len(board[column]) == 6:
            scores.append(None)
        else:
            after, won = play(board, column)
            scores.append(22 - (discs(board) // 2 + 1) if won else -score(after))
    return scores


@cache
def score(board):
    """By trying every game to its end."""
    return max((found for found in column_scores(board) if found is not None), default=0)
