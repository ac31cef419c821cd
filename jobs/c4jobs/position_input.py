"""Where a command finds its position."""

import os
import re
import sys
from functools import partial

from c4solver import Geometry, InputError, NotationError, Setup, read_position
from c4solver.notation import MAX_RECORD

COUNTS_FROM_ONE = "The moves were read as counting from 0. This answer counts columns from 1."

_STDIN = 0
_FILE_NAME = re.compile(r"[^?]*\w\.(?![xo]+$)[a-z]{2,5}")


def given_position(
    words: list[str] | None, geometry: Geometry, zero_based: bool, to_move: str | None, notation: str | None
) -> Setup:
    """The position in the arguments, in the file that they name, or on standard input."""
    read = partial(read_position, zero_based=zero_based, to_move=to_move, notation=notation, board=geometry)
    text = " ".join(words or [])
    if text == "-" or (not words and not os.isatty(_STDIN)):
        if os.isatty(_STDIN):
            print("Waiting for input: type the moves or the grid, then Ctrl-D.", file=sys.stderr)
        text = _read(_STDIN, "standard input")
    else:
        try:
            return read(text)
        except InputError:
            if not (os.path.exists(text) or _FILE_NAME.fullmatch(text)):  # noqa: PTH110 (a grid is too long for Path)
                raise
        text = _read(text, text)
        if not text.strip():
            raise NotationError(f"{' '.join(words or [])} is empty: it holds no position")
    return read(text)


def _read(file: str | int, name: str) -> str:
    try:
        with open(file, encoding="utf-8-sig", closefd=file != _STDIN) as text:
            return text.read(MAX_RECORD + 1)
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise NotationError(f"{name} is not UTF-8 text: save it as UTF-8") from None
