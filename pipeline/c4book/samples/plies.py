"""Which plies a sample is spread over."""

import re
from collections.abc import Iterable
from numbers import Integral
from typing import TypeAlias

from c4solver import InputError
from c4solver.geometry import STANDARD, Geometry

PlyChoice: TypeAlias = str | int | Iterable[int] | None
"""Text such as "8-20" or "4,8,30-", one ply, any collection of plies, or None for the board's default."""

# With more empty cells than these, and no book, a position's scores can take from seconds to days.
_EMPTY_CELLS_BY_DEFAULT = 30
_SPAN = re.compile(r"\s*(\d{1,9})\s*(?:(-|\.\.|\N{EN DASH})\s*(\d{1,9})?\s*)?", re.ASCII)


def chosen_plies(choice: PlyChoice, geometry: Geometry) -> list[int]:
    """In order, and each once."""
    every = range(geometry.cell_count)
    if choice is None:
        return list(every if geometry is STANDARD else every[-_EMPTY_CELLS_BY_DEFAULT:])
    if isinstance(choice, str):
        spans = [every] if choice.strip().lower() == "all" else [_span(part, geometry) for part in choice.split(",")]
        return sorted(set().union(*spans))
    plies = {_checked(ply, geometry) for ply in (choice if isinstance(choice, Iterable) else [choice])}
    if not plies:
        raise InputError("there are no plies to draw from: give at least one")
    return sorted(plies)


def spell_plies(plies: list[int]) -> str:
    """Such as "4,8-12", as `chosen_plies` reads it."""
    firsts, lasts = ([ply for ply in plies if ply + step not in plies] for step in (-1, 1))
    return ",".join(
        f"{first}-{last}" if first < last else str(first) for first, last in zip(firsts, lasts, strict=True)
    )


def _span(text: str, geometry: Geometry) -> range:
    if not (parts := _SPAN.fullmatch(text)):
        raise InputError(f'"{text:.40}" is not a ply or a range of plies: write them as in 12, 8-20 or 4,8,30-')
    first = _checked(int(parts[1]), geometry)
    last = _checked(int(parts[3]), geometry) if parts[3] else geometry.cell_count - 1 if parts[2] else first
    if last < first:
        raise InputError(f'the plies "{text.strip():.40}" run backwards: write {last}-{first}')
    return range(first, last + 1)


def _checked(ply: object, geometry: Geometry) -> int:
    if not isinstance(ply, Integral) or int(ply) not in range(geometry.cell_count):
        most = geometry.cell_count - 1
        raise InputError(f"there is no ply {ply!r:.40}: an unfinished game on {geometry} has 0 to {most} discs")
    return int(ply)
