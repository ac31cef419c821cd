"""The hidden layer of an ordering network, as one LLVM vector of 16-bit units."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from c4solver.kernel.intrinsics import INT, instruction, load_vector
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


def _times(b: Any, row: Any, size: Any) -> Any:
    return b.mul(row, splat(b, b.trunc(size, I16), row.type.count))


def _output(b: Any, hidden: Any, row: Any) -> Any:
    """The sum of the positive units, each times its weight."""
    zero, wide = row.type(None), ir.VectorType(I32, row.type.count)
    active = b.select(b.icmp_signed(">", hidden, zero), hidden, zero)
    return b.sext(call(b, "vector.reduce.add", I32, b.mul(b.sext(active, wide), b.sext(row, wide))), I64)


plus = instruction(lambda hidden, row: hidden(hidden, row), ir.IRBuilder.add)
times = instruction(lambda row, size: row(row, INT), _times)
output = instruction(lambda hidden, row: INT(hidden, row), _output)
