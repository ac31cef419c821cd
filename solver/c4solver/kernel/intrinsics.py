"""What numba lacks, in portable LLVM: vectors of eight lanes, bit counts, pointers, atomics and prefetching.

A vector has one lane for each column, and the eighth is spare. Python's operators work on vectors, so a bitboard
function serves one board or all its children alike. LLVM uses the widest registers that the machine has.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

Lanes: TypeAlias = Any
Pointer: TypeAlias = Any

LANES = 8
CACHE_LINE = 64
_I1, _I8, _I32, _I64 = ir.IntType(1), ir.IntType(8), ir.IntType(32), ir.IntType(64)


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, scalar: Any, length: int) -> None:
        self.scalar, self.length = scalar, length
        super().__init__(f"vector({length} x {scalar})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Vector) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.scalar).get_value_type(), kind.length))


WORD, WORDS = types.int64, Vector(types.int64, LANES)


def instruction(signature: Callable[..., Any], emit: Callable[..., Any]) -> Any:
    """A function for kernels: `signature` gets its arguments' types, and `emit` an IR builder and their values."""

    def typer(_: Any, *kinds: Any) -> Any:
        wanted = signature(*map(types.unliteral, kinds))

        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            values = (_convert(context, builder, *each) for each in zip(values, kinds, wanted.args, strict=True))
            result = emit(builder, *values)
            return context.get_dummy_value() if wanted.return_type == types.none else result

        return wanted.return_type(*kinds), generate

    arities = (
        lambda c: typer(c),
        lambda c, x: typer(c, x),
        lambda c, x, y: typer(c, x, y),
        lambda c, x, y, z: typer(c, x, y, z),
    )
    return intrinsic(arities[signature.__code__.co_argcount])


def _convert(context: Any, builder: Any, value: Any, have: Any, want: Any) -> Any:
    """Casts a value. Where a vector is wanted, a scalar fills every lane."""
    if not isinstance(want, Vector) or have == want:
        return context.cast(builder, value, have, want)
    return splat(builder, context.cast(builder, value, have, want.scalar), want.length)


def splat(builder: Any, value: Any, length: int) -> Any:
    empty = ir.VectorType(value.type, length)(None)
    first = builder.insert_element(empty, value, _I32(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(_I32, length)(None))


def load_vector(builder: Any, pointer: Any, kind: Any) -> Any:
    return builder.load(builder.bitcast(pointer, kind.as_pointer()), align=CACHE_LINE)


def call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def define(operation: Any, kind: Vector, emit: Callable[..., Any]) -> None:
    """Gives one kind of vector a binary operator."""
    apply = instruction(lambda x, y: kind(kind, kind), emit)
    overload(operation)(lambda x, y: (lambda x, y: apply(x, y)) if kind in (x, y) else None)


def _comparison(symbol: str) -> Callable[..., Any]:
    """Gives 0 or 1 in each lane, as Python does, so that `x * (a < b)` keeps or clears a lane."""
    return lambda b, x, y: b.zext(b.icmp_signed(symbol, x, y), x.type)


for _operation, _emit in {
    operator.and_: ir.IRBuilder.and_,
    operator.or_: ir.IRBuilder.or_,
    operator.xor: ir.IRBuilder.xor,
    operator.add: ir.IRBuilder.add,
    operator.sub: ir.IRBuilder.sub,
    operator.mul: ir.IRBuilder.mul,
    operator.lshift: ir.IRBuilder.shl,
    operator.rshift: ir.IRBuilder.lshr,
    operator.eq: _comparison("=="),
    operator.lt: _comparison("<"),
    min: lambda b, x, y: b.select(b.icmp_signed("<", x, y), x, y),
}.items():
    define(_operation, WORDS, _emit)
overload(operator.invert)(lambda x: (lambda x: x ^ -1) if x == WORDS else None)

lane_numbers = instruction(lambda: WORDS(), lambda b: ir.VectorType(_I64, LANES)(list(range(LANES))))
word = instruction(lambda x: WORD(WORD), lambda b, x: x)  # Makes a literal an ordinary integer.
lanes_of = instruction(lambda x: WORDS(WORDS), lambda b, x: x)
lane = instruction(lambda x, index: x.scalar(x, WORD), ir.IRBuilder.extract_element)
nonzero_lanes = instruction(
    lambda x: WORD(x), lambda b, x: b.zext(b.bitcast(b.icmp_signed("!=", x, x.type(None)), _I8), _I64)
)
least = instruction(lambda x: WORD(x), lambda b, x: call(b, "llvm.vector.reduce.smin.v8i64", _I64, x))
set_lane = instruction(lambda x, index, value: x(x, WORD, WORD), lambda b, x, i, value: b.insert_element(x, value, i))

count = instruction(
    lambda x: x(x), lambda b, x: call(b, "llvm.ctpop.i64" if x.type == _I64 else "llvm.ctpop.v8i64", x.type, x)
)
lowest_bit = instruction(lambda x: WORD(WORD), lambda b, x: b.cttz(x, _I1(0)))
bit_length = instruction(lambda x: WORD(WORD), lambda b, x: b.sub(_I64(64), b.ctlz(x, _I1(0))))

advance = instruction(lambda pointer, items: pointer(pointer, WORD), lambda b, pointer, n: b.gep(pointer, [n]))
new_counter = instruction(lambda: types.CPointer(WORD)(), lambda b: cgutils.alloca_once_value(b, _I64(0)))
load = instruction(lambda pointer: WORD(pointer), lambda b, pointer: b.load_atomic(pointer, "monotonic", 8))
store = instruction(
    lambda pointer, x: types.none(pointer, WORD), lambda b, pointer, x: b.store_atomic(x, pointer, "monotonic", 8)
)
load_lanes = instruction(
    lambda pointer: WORDS(pointer),
    lambda b, pointer: load_vector(b, pointer, ir.VectorType(_I64, LANES)),
)
prefetch = instruction(
    lambda pointer: types.none(pointer),
    lambda b, pointer: call(
        b, "llvm.prefetch.p0", ir.VoidType(), b.bitcast(pointer, _I8.as_pointer()), _I32(0), _I32(3), _I32(1)
    ),
)
pointer_to: Any = intrinsic(
    lambda _, array: (
        types.CPointer(array.dtype)(array),
        lambda context, builder, _, values: context.make_array(array)(context, builder, values[0]).data,
    )
)
