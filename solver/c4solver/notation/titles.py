"""What the words around a drawn board say about the game, and about whose turn it is."""

import re

from c4solver.colours import Colour
from c4solver.errors import NotationError, quoted
from c4solver.notation.grids import Discs
from c4solver.notation.rules import ONLY_FOUR, OTHER_GAME
from c4solver.notation.values import symbol

_TURN = re.compile(
    r"(?<!\S)(\S+?)(?: \(.\))?(?:['\u2019]s| is)? (?:turn|to move|to play)\b(?!:| is over| was)"
    r"|(?<!last )(?<!previous )(?:turn|to[ _]move|to play|next(?: move)?|(?:next|current) player)"
    r" ?[:=] *(?:player )?(\S+)"
)
_ABOUT_THE_TURN = re.compile(r"\b(?:turn|moves?|moved|play(?:s|ed)?|next|go|choose|began|begins|start(?:s|ed)|first)\b")
_ABOUT_THE_PAST = re.compile(r"\b(?:last|previous|moved|played|over|was)\b")
_WORD = re.compile(r":\w+:|[a-z]+|[^\x00-\x7f]")


def with_title(discs: Discs, title: str) -> Discs:
    """Plain words set the turn. Any others that might give it to Yellow raise a doubt, so that Red is not assumed."""
    if OTHER_GAME.search(title):
        raise NotationError(f"the title names another game, but {ONLY_FOUR}")
    for turn in _TURN.findall(title):
        discs = discs.told(symbol("".join(turn).strip(".!()*")), "the title's player")
    named = set(map(discs.colour_of, _WORD.findall(title))) - {None}
    if _ABOUT_THE_TURN.search(title) and named == {Colour.RED if _ABOUT_THE_PAST.search(title) else Colour.YELLOW}:
        return discs._replace(doubt=f"{quoted(title.strip())} may mean that it is not Red's turn")
    return discs
