"""The hidden layer of an ordering network, as one LLVM vector of 16-bit units."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from c4solver.kernel.intrinsics import LANES, WORD, Vector, call, define, instruction, load_vector, splat

_I16, _I32, _I64 = ir.IntType(16), ir.IntType(32), ir.IntType(64)


def row_reader(units: int) -> Any:
    """A function that reads a row of this many weights, given its number. Rows can be added."""
    kind = Vector(types.int16, units)
    for addition in (operator.add, operator.iadd):
        define(addition, kind, ir.IRBuilder.add)
    return instruction(
        lambda weights, row: kind(weights, WORD),
        lambda b, weights, row: load_vector(b, b.gep(weights, [b.mul(row, _I64(units))]), ir.VectorType(_I16, units)),
    )


def size_counter(wanted: int) -> Any:
    """A function that counts the first `wanted` of a tuple of sets. The size of set i in lane j is at 8i + j."""

    def emit(b: Any, sets: Any) -> Any:
        sizes, vector = cgutils.alloca_once(b, _I32, wanted * LANES), ir.VectorType(_I32, LANES)
        for index in range(wanted):
            bits = b.extract_value(sets, index)
            size = b.trunc(call(b, f"llvm.ctpop.v{LANES}i64", bits.type, bits), vector)
            # Twice over in 32 bits, which processors copy to every unit faster than 16.
            doubled = b.or_(size, b.shl(size, splat(b, _I32(16), LANES)))
            b.store(doubled, b.bitcast(b.gep(sizes, [_I64(index * LANES)]), vector.as_pointer()), align=4)
        return sizes

    return instruction(lambda sets: types.CPointer(types.int32)(sets), emit)


def _times(b: Any, row: Any, size: Any) -> Any:
    return b.mul(row, b.bitcast(splat(b, size, row.type.count // 2), row.type))


def _output(b: Any, hidden: Any, row: Any) -> Any:
    """The sum of the positive units, each times its weight."""
    units, zero = row.type.count, row.type(None)
    active, wide = b.select(b.icmp_signed(">", hidden, zero), hidden, zero), ir.VectorType(_I32, units)
    products = b.mul(b.sext(active, wide), b.sext(row, wide))
    return b.sext(call(b, f"llvm.vector.reduce.add.v{units}i32", _I32, products), _I64)


times = instruction(lambda row, size: row(row, size), _times)
output = instruction(lambda hidden, row: WORD(hidden, row), _output)
