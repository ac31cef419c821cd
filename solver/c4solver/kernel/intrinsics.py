"""What numba lacks, in portable LLVM: lanes, bit counts, pointers, atomics and prefetching.

LLVM uses the widest registers that the machine has.
"""

from collections.abc import Callable
from functools import reduce
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from c4solver.kernel.words import I1, I8, I32, I64, LIMB_BITS, Words, call, either, join, literal, splat, split

Lanes: TypeAlias = Any
Pointer: TypeAlias = Any

CACHE_LINE = 64
WORDS_PER_LINE = CACHE_LINE // 8
INT = types.int64

_GOLDEN_RATIO = 0x9E3779B97F4A7C15


def instruction(signature: Callable[..., Any], emit: Callable[..., Any]) -> Any:
    """A function for kernels: `signature` gets its arguments' types, and `emit` an IR builder and their values."""

    def typer(_: Any, *kinds: Any) -> Any:
        wanted = signature(*map(types.unliteral, kinds))

        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            result = emit(builder, *values)
            return context.get_dummy_value() if wanted.return_type == types.none else result

        return wanted, generate

    arities = (
        lambda c: typer(c),
        lambda c, x: typer(c, x),
        lambda c, x, y: typer(c, x, y),
        lambda c, x, y, z: typer(c, x, y, z),
    )
    return intrinsic(arities[signature.__code__.co_argcount])


# A recursive kernel must always get the same types, and to numba each literal has its own.
ordinary = instruction(lambda x: x(x), lambda b, x: x)


# Bits


def ones(b: Any, x: Any) -> Any:
    """How many bits are set, in each lane if it has lanes."""
    return reduce(b.add, [call(b, "ctpop", limb.type, limb) for limb in split(b, x)])


def _whole(b: Any, x: Any) -> Any:
    """A single value as one LLVM integer."""
    limbs = split(b, x)
    kind = ir.IntType(LIMB_BITS * len(limbs))
    return reduce(b.or_, [b.shl(b.zext(limb, kind), kind(LIMB_BITS * index)) for index, limb in enumerate(limbs)])


def _in_limbs(b: Any, whole: Any) -> Any:
    return join(b, [b.trunc(b.lshr(whole, whole.type(at)), I64) for at in range(0, whole.type.width, LIMB_BITS)])


def _lowest_bit(b: Any, x: Any) -> Any:
    return b.trunc(b.cttz(x if x.type == I64 else _whole(b, x), I1(0)), I64)


def _bit_length(b: Any, x: Any) -> Any:
    whole = x if x.type == I64 else _whole(b, x)
    return b.sub(I64(whole.type.width), b.trunc(b.ctlz(whole, I1(0)), I64))


def _scatter(b: Any, x: Any, places: Any) -> Any:
    """A hash of the value, from 0 up to `places`."""
    mixed = reduce(lambda so_far, limb: b.mul(b.xor(so_far, limb), I64(_GOLDEN_RATIO)), split(b, x)[::-1], I64(0))
    double = ir.IntType(2 * LIMB_BITS)
    return b.trunc(b.lshr(b.mul(b.zext(mixed, double), b.zext(places, double)), double(LIMB_BITS)), I64)


count = instruction(
    lambda x: (Words(1, x.lanes) if x.lanes else INT)(x),
    lambda b, x: ones(b, x) if x.type.element == I64 else join(b, [ones(b, x)]),
)
lowest_bit = instruction(lambda x: INT(x), _lowest_bit)
bit_length = instruction(lambda x: INT(x), _bit_length)
as_int = instruction(lambda x: INT(x), lambda b, x: split(b, x)[0])  # the lowest limb
scatter = instruction(lambda x, places: INT(x, INT), _scatter)


# Lanes


def _lane_count(x: Any) -> int:
    return int(x.type.element.count)


def _least(b: Any, x: Any) -> Any:
    return call(b, "vector.reduce.smin", I64, split(b, x)[0])


def _set_lane(b: Any, x: Any, index: Any, value: Any) -> Any:
    """By a mask. LLVM's own way goes through memory, and reading the vector back stalls the processor."""
    old, lanes = split(b, x)[0], _lane_count(x)
    chosen = b.icmp_unsigned("==", old.type(list(range(lanes))), splat(b, index, lanes))
    return join(b, [b.select(chosen, splat(b, value, lanes), old)])


lane = instruction(
    lambda x, index: Words(x.limbs)(x, INT),
    lambda b, x, index: join(b, [b.extract_element(limb, index) for limb in split(b, x)]),
)
nonzero_lanes = instruction(  # as a bit for each
    lambda x: INT(x), lambda b, x: b.zext(b.bitcast(either(b, split(b, x)), ir.IntType(_lane_count(x))), I64)
)
lane_numbers = instruction(  # for a vector with as many lanes as this one
    lambda x: Words(1, x.lanes)(x), lambda b, x: literal(Words(1, _lane_count(x)), *range(_lane_count(x)))
)
# These two take each lane's lowest limb as a signed integer.
least = instruction(lambda x: INT(x), _least)
set_lane = instruction(lambda x, index, value: Words(1, x.lanes)(x, INT, INT), _set_lane)


# Memory. `like` is any value of the type to read. Threads may race on all that is read and written here: a value is
# always read whole, if it is aligned to its size, except by `load_line`.


def load_vector(b: Any, pointer: Any, kind: Any) -> Any:
    return b.load(b.bitcast(pointer, kind.as_pointer()), align=CACHE_LINE)


def _load_words(b: Any, pointer: Any, index: Any, like: Any) -> Any:
    kind = ir.IntType(LIMB_BITS * like.type.count)
    place = b.gep(b.bitcast(pointer, kind.as_pointer()), [index])
    return _in_limbs(b, b.load_atomic(place, "monotonic", kind.width // 8))


def _store_words(b: Any, pointer: Any, index: Any, x: Any) -> None:
    whole = _whole(b, x)
    place = b.gep(b.bitcast(pointer, whole.type.as_pointer()), [index])
    b.store_atomic(whole, place, "monotonic", whole.type.width // 8)


def _load_line(b: Any, pointer: Any, like: Any) -> Any:
    """All the values in a cache line, a lane for each."""
    line, limbs = load_vector(b, pointer, ir.VectorType(I64, WORDS_PER_LINE)), like.type.count
    picks = (ir.VectorType(I32, WORDS_PER_LINE // limbs)([*range(at, WORDS_PER_LINE, limbs)]) for at in range(limbs))
    return join(b, [b.shuffle_vector(line, line, pick) for pick in picks])


advance = instruction(lambda pointer, items: pointer(pointer, INT), lambda b, pointer, n: b.gep(pointer, [n]))
new_counter = instruction(lambda: types.CPointer(INT)(), lambda b: cgutils.alloca_once_value(b, I64(0)))
load = instruction(lambda pointer: INT(pointer), lambda b, pointer: b.load_atomic(pointer, "monotonic", 8))
store = instruction(
    lambda pointer, x: types.none(pointer, INT), lambda b, pointer, x: b.store_atomic(x, pointer, "monotonic", 8)
)
load_words = instruction(lambda pointer, index, like: like(pointer, INT, like), _load_words)
store_words = instruction(lambda pointer, index, x: types.none(pointer, INT, x), _store_words)
load_line = instruction(
    lambda pointer, like: Words(like.limbs, WORDS_PER_LINE // like.limbs)(pointer, like), _load_line
)
prefetch = instruction(
    lambda pointer: types.none(pointer),
    lambda b, pointer: call(b, "prefetch", ir.VoidType(), b.bitcast(pointer, I8.as_pointer()), I32(0), I32(3), I32(1)),
)
pointer_to: Any = intrinsic(
    lambda _, array: (
        types.CPointer(array.dtype)(array),
        lambda context, builder, _, values: context.make_array(array)(context, builder, values[0]).data,
    )
)
