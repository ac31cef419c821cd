"""The hidden layer of an ordering network, as one LLVM vector of 16-bit units."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model

from c4solver.kernel.intrinsics import INT, instruction, load_vector, ones
from c4solver.kernel.words import I16, I32, I64, call, splat


class Units(types.Type):  # type: ignore[misc]
    def __init__(self, count: int) -> None:
        self.count = count
        super().__init__(f"units({count})")


@register_model(Units)
class _UnitsModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Units) -> None:
        super().__init__(manager, kind, ir.VectorType(I16, kind.count))


def row_reader(units: int) -> Any:
    """A function that reads a row of this many weights, given its number."""
    return instruction(
        lambda weights, row: Units(units)(weights, INT),
        lambda b, weights, row: load_vector(b, b.gep(weights, [b.mul(row, I64(units))]), ir.VectorType(I16, units)),
    )


def size_counter(wanted: int) -> Any:
    """A function that counts the first `wanted` of a tuple of sets. The size of set i in lane j is at lanes * i + j."""

    def emit(b: Any, sets: Any) -> Any:
        counts = [ones(b, b.extract_value(sets, index)) for index in range(wanted)]
        lanes = counts[0].type.count
        sizes, vector = cgutils.alloca_once(b, I32, wanted * lanes), ir.VectorType(I32, lanes)
        for index, size in enumerate(b.trunc(own, vector) for own in counts):
            # Twice over in 32 bits, which processors copy to every unit faster than 16.
            doubled = b.or_(size, b.shl(size, splat(b, I32(16), lanes)))
            b.store(doubled, b.bitcast(b.gep(sizes, [I64(index * lanes)]), vector.as_pointer()), align=4)
        return sizes

    return instruction(lambda sets: types.CPointer(types.int32)(sets), emit)


def _times(b: Any, row: Any, size: Any) -> Any:
    return b.mul(row, b.bitcast(splat(b, size, row.type.count // 2), row.type))


def _output(b: Any, hidden: Any, row: Any) -> Any:
    """The sum of the positive units, each times its weight."""
    zero, wide = row.type(None), ir.VectorType(I32, row.type.count)
    active = b.select(b.icmp_signed(">", hidden, zero), hidden, zero)
    return b.sext(call(b, "vector.reduce.add", I32, b.mul(b.sext(active, wide), b.sext(row, wide))), I64)


plus = instruction(lambda hidden, row: hidden(hidden, row), ir.IRBuilder.add)
times = instruction(lambda row, size: row(row, size), _times)
output = instruction(lambda hidden, row: INT(hidden, row), _output)
