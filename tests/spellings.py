"""Games written in every notation, the plain way and without the readers' code."""

import json
from string import ascii_lowercase

import numpy as np

from c4solver import Geometry, Position

KEYCAP = "\ufe0f\u20e3"


def random_columns(chance, board, fewest=0):
    """The columns of a random game, which may have ended."""
    position, columns = Position.empty(board), []
    for _ in range(chance.randrange(fewest, position.geometry.cell_count + 1)):
        if position.finished:
            break
        columns.append(chance.choice(position.legal_columns))
        position = position.play(columns[-1])
    return columns


def cells_after(columns, board=None):
    """Rows of 0, 1 and 2, top row first; None if a column is off the board or full."""
    geometry = Geometry.of(board)
    rows = [[0] * geometry.width for _ in geometry.rows]
    for number, column in enumerate(columns):
        free = [row for row in rows if column in geometry.columns and not row[column - 1]]
        if not free:
            return None
        free[-1][column - 1] = number % 2 + 1
    return rows


def cells_of(setup):
    return [[".xo".index(symbol) for symbol in row] for row in setup.position.rows(setup.first)]


def drawn(rows, symbols=".xo", gap="", row_end="\n"):
    return row_end.join(gap.join(symbols[cell] for cell in row) for row in rows)


def boxed(rows):
    rule = "┼".join(["───"] * len(rows[0]))
    lines = ["│ " + " │ ".join(" XO"[cell] for cell in row) + " │" for row in rows]
    return f"┌{rule}┐\n" + f"\n├{rule}┤\n".join(lines) + f"\n└{rule}┘\n"


def labelled(rows):
    lines = [f"{len(rows) - depth} {drawn([row], gap=' ')}" for depth, row in enumerate(rows)]
    return "\n".join([*lines, "  " + " ".join(ascii_lowercase[: len(rows[0])])])


def flat(rows):
    return [cell for row in rows for cell in row]


def up_columns(rows):
    return [row[column] for column in range(max(map(len, rows))) for row in reversed(rows) if column < len(row)]


def planes(rows, first=1):
    return [[[int(cell == colour) for cell in row] for row in rows] for colour in (first, 3 - first)]


def printed_array(rows, kind):
    """Rows of unequal length make no array, but could be typed."""
    if len(set(map(len, rows))) == 1:
        return str(np.array(rows, kind))
    return "[" + "\n ".join(str(np.array(row, kind)) for row in rows) + "]"


# Each writes rows of 0, 1 and 2, and has the notation that must be named to read it.
GRIDS = {
    "dots": (drawn, None),
    "slashes": (lambda rows: drawn(rows, row_end="/"), None),
    "one line": (lambda rows: drawn(rows, row_end=""), None),
    "arguments": (lambda rows: drawn(rows, "_RY", row_end=" "), None),
    "digits": (lambda rows: drawn(rows, "012", " "), None),
    "packed digits": (lambda rows: drawn(rows, "012"), None),
    "dots and digits": (lambda rows: drawn(rows, ".12"), None),
    "csv": (lambda rows: drawn(rows, "012", ",", "\r\n"), None),
    "sheet": (lambda rows: drawn(rows, ["", "X", "O"], "\t"), None),
    "dashes": (lambda rows: "| " + drawn(rows, "-XO", " | ", " |\n| ") + " |\n" + "-" * 29, None),
    "titled": (lambda rows: f"My game\n{drawn(rows, gap=' ')}\nPlayed on Tuesday", None),
    "emoji": (lambda rows: drawn(rows, ["⚪\ufe0f", "🔴", "🟡"]), None),
    "blue": (lambda rows: drawn(rows, "⬛🔴🔵", " "), None),
    "black discs": (lambda rows: drawn(rows, "⬜🔴⚫"), None),
    "shortcodes": (lambda rows: drawn(rows, [":white_circle:", ":red_circle:", ":yellow_circle:"]), None),
    "boxed": (boxed, None),
    "labelled": (labelled, None),
    "lists": (lambda rows: rows, None),
    "printed rows": (lambda rows: "\n".join(str([" XO"[cell] for cell in row]) for row in rows), None),
    "words": (lambda rows: json.dumps([[[None, "red", "yellow"][cell] for cell in row] for row in rows]), None),
    "row strings": (lambda rows: drawn(rows).split(), None),
    "numpy floats": (lambda rows: printed_array(rows, float), None),
    "numpy flat": (lambda rows: str(np.array(flat(rows), float)), None),
    "numpy letters": (lambda rows: printed_array([[" XO"[cell] for cell in row] for row in rows], str), None),
    "signed": (lambda rows: printed_array([[(0, 1, -1)[cell] for cell in row] for row in rows], int), None),
    "kaggle": (lambda rows: json.dumps({"board": flat(rows), "mark": 1}), None),
    "printed dict": (lambda rows: str({"step": 3, "board": np.array(flat(rows), np.int8)}), None),
    "uci": (lambda rows: drawn([up_columns(rows)], "bxo", ",") + ",win", None),
    "bottom first": (lambda rows: drawn(rows[::-1]), "bottom-first"),
    "up columns": (up_columns, "columns"),
    "planes": (lambda rows: str(planes(rows)), "red-planes"),
}


def letters(columns):
    return [ascii_lowercase[column - 1] for column in columns]


def cell_names(columns):
    return [f"{letter}{columns[: index + 1].count(columns[index])}" for index, letter in enumerate(letters(columns))]


def numbered(words, each, mark=". "):
    turns = (" ".join(map(str, words[start : start + each])) for start in range(0, len(words), each))
    return " ".join(f"{number}{mark}{turn}" for number, turn in enumerate(turns, 1))


MOVES = {
    "letters": lambda columns: "".join(letters(columns)),
    "capitals": lambda columns: " ".join(letters(columns)).upper(),
    "gaps": lambda columns: " ".join(map(str, columns)),
    "commas": lambda columns: ", ".join(map(str, columns)),
    "lines": lambda columns: "\n".join(map(str, columns)),
    "list": list,
    "json": lambda columns: json.dumps({"moves": columns}, indent=2),
    "array": lambda columns: np.array(columns, np.int8),
    "printed array": lambda columns: str(np.array(columns)),
    "cells": lambda columns: ", ".join(cell_names(columns)),
    "record": lambda columns: numbered(cell_names(columns), 2),
    "pairs": lambda columns: numbered(columns, 2, ") "),
    "numbered": lambda columns: numbered(columns, 1, "."),
}
