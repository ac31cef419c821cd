"""The sets that describe a few moves to an ordering network, kept on the stack. Over half of them are empty."""

from itertools import zip_longest
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import models, register_model

from c4solver.kernel.compiler import inline
from c4solver.kernel.intrinsics import INT, Lanes, Pointer, count, instruction, ones
from c4solver.kernel.words import I1, I32, I64, LIMB_BITS, Words, call, join, split

_PROCESSOR_FEATURES = cpu_target.target_context.codegen().magic_tuple()[-1]
GROUP = 8 if "+avx512f" in _PROCESSOR_FEATURES else 4
"""So many moves are described at once: as many as one register holds."""
_VECTOR = ir.VectorType(I64, GROUP)


class Sets(types.Type):  # type: ignore[misc]
    """For each limb, a pointer to its words, by set and place in the group."""

    def __init__(self, limbs: int) -> None:
        self.limbs = limbs
        super().__init__(f"sets({limbs} limbs)")


@register_model(Sets)
class _SetsModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Sets) -> None:
        super().__init__(manager, kind, ir.ArrayType(I64.as_pointer(), kind.limbs))


def _next_group(b: Any, move: Any, wanted: Any) -> Any:
    limbs = split(b, move)
    last_lane, group = I64(limbs[0].type.count - 1), [ir.VectorType(I64, GROUP)(None)] * len(limbs)
    for place in range(GROUP):
        index = call(b, "umin", I64, b.cttz(wanted, I1(0)), last_lane)
        group = [
            b.insert_element(own, b.extract_element(limb, index), I32(place))
            for own, limb in zip(group, limbs, strict=True)
        ]
        wanted = b.and_(wanted, b.sub(wanted, I64(1)))
    return join(b, group)


next_group = instruction(lambda move, wanted: Words(move.limbs, GROUP)(move, INT), _next_group)
"""The lanes of the lowest bits in `wanted`, side by side. Places that are left over hold any lane."""


def set_keeper(wanted: int) -> Any:
    """A function that keeps the first `wanted` of a tuple of sets."""

    def emit(b: Any, sets: Any) -> Any:
        every = [split(b, own) for own in split(b, sets)]
        stores = [cgutils.alloca_once(b, _VECTOR, wanted) for _ in range(max(map(len, every)))]
        for number, limbs in enumerate(every[:wanted]):
            for store, limb in zip_longest(stores, limbs, fillvalue=_VECTOR(None)):
                b.store(limb, b.gep(store, [I64(number)]))
        return join(b, [b.bitcast(store, I64.as_pointer()) for store in stores])

    return instruction(lambda sets: Sets(max(own.limbs for own in sets))(sets), emit)


def _set_at(b: Any, sets: Any, number: Any) -> Any:
    return join(b, [b.load(b.gep(b.bitcast(store, _VECTOR.as_pointer()), [number])) for store in split(b, sets)])


def _size_of(b: Any, sets: Any, number: Any, place: Any) -> Any:
    index = b.add(b.mul(number, I64(GROUP)), place)
    return ones(b, join(b, [b.load(b.gep(store, [index])) for store in split(b, sets)]))


set_at = instruction(lambda sets, number: Words(sets.limbs, GROUP)(sets, INT), _set_at)
size_of = instruction(lambda sets, number, place: INT(sets, INT, INT), _size_of)


@inline
def filled_sets(sets: Pointer, first: int, kept: int) -> Lanes:
    """For each move, a bit for each of the sets from `first` on that is not empty, as far as one word goes."""
    filled = count(set_at(sets, 0)) & 0
    for number in range(min(first + LIMB_BITS, kept) - 1, first - 1, -1):
        filled = filled + filled + (set_at(sets, number) != 0)
    return filled
