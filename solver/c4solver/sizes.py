"""Amounts of memory, as people write them."""

import re

from c4solver.errors import InputError

_UNITS = ("B", "KB", "MB", "GB", "TB")
_SIZE = re.compile(r"\s*(\d{1,15}(?:\.\d+)?)\s*(?:([KMGT])I?)?B?\s*", re.IGNORECASE)


def parse_size(size: int | str) -> int:
    """The bytes in a size such as "512MB", "4g" or "1.5 GiB". All units are powers of 1024."""
    match = _SIZE.fullmatch(str(size))
    if not match:
        raise InputError(f'"{size}" is not a size: write one like 512MB or 4GB')
    return int(float(match[1]) * (1 << (10 * _UNITS.index(f"{match[2] or ''}B".upper()))))


def format_size(size: float) -> str:
    power = min(max(int(size).bit_length() - 1, 0) // 10, len(_UNITS) - 1)
    return f"{size / (1 << (10 * power)):.1f}".removesuffix(".0") + f" {_UNITS[power]}"
