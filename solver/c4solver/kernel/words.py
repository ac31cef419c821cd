"""The kernels' type for bitboards: an unsigned integer of any number of 64-bit limbs, alone or in a vector of lanes.

Python's operators work on it, so one bitboard function serves every size of board, and one board or all its children
alike. They act as on Python's ints cut to the type's width, except that:

- a comparison of vectors gives 0 or 1 in each lane, so that `x * (a < b)` keeps or clears a lane;
- where there are several limbs, a product's right factor must be 0 or 1;
- of two widths, `&` gives the narrower and the others the wider.
"""

import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.extending import NativeValue, lower_builtin, lower_cast, models, register_model, type_callable, unbox

Limbs: TypeAlias = list[Any]
"""A value taken apart into its LLVM words or vectors, lowest first."""

LIMB_BITS = 64
I1, I8, I16, I32, I64 = (ir.IntType(bits) for bits in (1, 8, 16, 32, LIMB_BITS))
_PLAIN = (types.Integer, types.Boolean)


class Words(types.Type):  # type: ignore[misc]
    """`lanes` is 0 for a single value. Plain integers convert to this type, and fill every lane."""

    def __init__(self, limbs: int, lanes: int = 0) -> None:
        self.limbs, self.lanes = limbs, lanes
        super().__init__(f"words({limbs} limbs, {lanes} lanes)")

    @property
    def limb_type(self) -> Any:
        return ir.VectorType(I64, self.lanes) if self.lanes else I64

    def unify(self, _: Any, other: Any) -> "Words | None":
        return self if isinstance(other, _PLAIN) else None

    def can_convert_from(self, _: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, _PLAIN) else None


@register_model(Words)
class _WordsModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Words) -> None:
        super().__init__(manager, kind, ir.ArrayType(kind.limb_type, kind.limbs))


def limbs_for(bits: int) -> int:
    return -(-bits // LIMB_BITS)


def split(builder: Any, value: Any) -> Limbs:
    return list(cgutils.unpack_tuple(builder, value))


def join(builder: Any, limbs: Limbs) -> Any:
    return cgutils.pack_array(builder, limbs)


def literal(kind: Words, *values: int) -> Any:
    """A constant, from its one value or from one for each lane."""
    limbs = [[I64((value >> (LIMB_BITS * limb)) % (1 << LIMB_BITS)) for value in values] for limb in range(kind.limbs)]
    return ir.ArrayType(kind.limb_type, kind.limbs)([kind.limb_type(own) if kind.lanes else own[0] for own in limbs])


def splat(builder: Any, value: Any, lanes: int) -> Any:
    """The value in every lane, unless it is a vector already or no lanes are wanted."""
    if not lanes or isinstance(value.type, ir.VectorType):
        return value
    empty = ir.VectorType(value.type, lanes)(None)
    first = builder.insert_element(empty, value, I32(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(I32, lanes)(None))


def call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    """Calls one of LLVM's functions, in the version for its first argument's type."""
    first = values[0].type
    suffix = (
        f"v{first.count}{first.element}" if isinstance(first, ir.VectorType) else "p0" if first.is_pointer else first
    )
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.{suffix}"), values)


def convert(context: Any, builder: Any, value: Any, have: Any, want: Words) -> Limbs:
    """Cuts or extends a value. A plain integer extends by its sign."""
    if isinstance(have, Words):
        limbs, filler = split(builder, value), I64(0)
    else:
        limbs = [context.cast(builder, value, have, types.int64)]
        filler = builder.ashr(limbs[0], I64(LIMB_BITS - 1))
    return [splat(builder, limb, want.lanes) for limb in (limbs + [filler] * want.limbs)[: want.limbs]]


def either(builder: Any, limbs: Limbs) -> Any:
    """Whether any bit is set."""
    return builder.icmp_unsigned("!=", reduce(builder.or_, limbs), limbs[0].type(None))


def _bitwise(name: str, builder: Any, left: Limbs, right: Limbs) -> Limbs:
    return list(map(getattr(builder, name), left, right))


def _less(builder: Any, left: Limbs, right: Limbs) -> Any:
    less = builder.icmp_unsigned("<", left[0], right[0])
    for x, y in zip(left[1:], right[1:], strict=True):
        less = builder.select(builder.icmp_unsigned("==", x, y), less, builder.icmp_unsigned("<", x, y))
    return less


def _differ(builder: Any, left: Limbs, right: Limbs) -> Any:
    return either(builder, _bitwise("xor", builder, left, right))


def _add(builder: Any, left: Limbs, right: Limbs) -> Limbs:
    total = [builder.add(left[0], right[0])]
    for x, y in zip(left[1:], right[1:], strict=True):
        carry = _less(builder, total, left[: len(total)])
        total.append(builder.add(builder.add(x, y), builder.zext(carry, x.type)))
    return total


def _subtract(builder: Any, left: Limbs, right: Limbs) -> Limbs:
    rest = [builder.sub(left[0], right[0])]
    for x, y in zip(left[1:], right[1:], strict=True):
        borrow = _less(builder, left[: len(rest)], right[: len(rest)])
        rest.append(builder.sub(builder.sub(x, y), builder.zext(borrow, x.type)))
    return rest


def _multiply(builder: Any, left: Limbs, right: Limbs) -> Limbs:
    return [builder.mul(limb, right[0]) for limb in left]


def _shift(up: bool, builder: Any, value: Limbs, distance: Limbs) -> Limbs:
    """Moves whole limbs, and then bits. Nearly every distance is a constant, for which LLVM drops the choices."""
    bits, kind = distance[0], distance[0].type
    if len(value) == 1:
        return [builder.shl(value[0], bits) if up else builder.lshr(value[0], bits)]
    lanes, zero = getattr(kind, "count", 0), kind(None)
    moved = value if up else value[::-1]
    for limbs in range(1, len(value)):
        far = builder.icmp_unsigned(">=", bits, splat(builder, I64(limbs * LIMB_BITS), lanes))
        moved = [builder.select(far, before, own) for before, own in zip([zero, *moved], moved, strict=False)]
    neighbours = list(zip([zero, *moved], moved, strict=False))
    if up:
        return [call(builder, "fshl", kind, own, lower, bits) for lower, own in neighbours]
    return [call(builder, "fshr", kind, higher, own, bits) for higher, own in reversed(neighbours)]


def _common(width: Callable[..., int], left: Any, right: Any) -> Words | None:
    """The type that an operator works in; None if these are no operands of ours."""
    ours = [kind for kind in (left, right) if isinstance(kind, Words)]
    if not ours or not all(isinstance(kind, (Words, *_PLAIN)) for kind in (left, right)):
        return None
    return Words(width(kind.limbs for kind in ours), max(kind.lanes for kind in ours))


def _define(name: str, emit: Callable[..., Any], width: Callable[..., int] = max, compares: bool = False) -> None:
    def typer(left: Any, right: Any) -> Any:
        kind = _common(width, left, right)
        if kind and compares:
            return Words(1, kind.lanes) if kind.lanes else types.boolean
        return kind

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind: Any = _common(width, *signature.args)
        found = emit(builder, *map(partial(convert, context, builder), values, signature.args, (kind, kind)))
        if not compares:
            return join(builder, found)
        return join(builder, [builder.zext(found, kind.limb_type)]) if kind.lanes else found

    for operation in filter(None, (getattr(operator, f"__{prefix}{name}__", None) for prefix in ("", "i"))):
        type_callable(operation)(lambda _: typer)
        lower_builtin(operation, Words, Words)(lower)
        for plain in _PLAIN:
            lower_builtin(operation, Words, plain)(lower)
            lower_builtin(operation, plain, Words)(lower)


def _define_unary(operation: Any, result: Callable[[Words], Any], emit: Callable[[Any, Limbs], Any]) -> None:
    type_callable(operation)(lambda _: lambda kind: result(kind) if isinstance(kind, Words) else None)
    lower_builtin(operation, Words)(lambda _, builder, __, values: emit(builder, split(builder, values[0])))


def _truth(kind: Words) -> Any:
    return None if kind.lanes else types.boolean


_define("and", partial(_bitwise, "and_"), width=min)
_define("or", partial(_bitwise, "or_"))
_define("xor", partial(_bitwise, "xor"))
_define("add", _add)
_define("sub", _subtract)
_define("mul", _multiply)
_define("lshift", partial(_shift, True))
_define("rshift", partial(_shift, False))
_define("lt", _less, compares=True)
_define("ne", _differ, compares=True)
_define("eq", lambda b, left, right: b.not_(_differ(b, left, right)), compares=True)
_define_unary(operator.invert, lambda kind: kind, lambda b, x: join(b, [b.not_(limb) for limb in x]))
_define_unary(operator.neg, lambda kind: kind, lambda b, x: join(b, _subtract(b, [x[0].type(None)] * len(x), x)))
_define_unary(operator.not_, _truth, lambda b, x: b.not_(either(b, x)))
_define_unary(bool, _truth, either)


def _from_integer(context: Any, builder: Any, have: Any, want: Words, value: Any) -> Any:
    return join(builder, convert(context, builder, value, have, want))


def _from_python(kind: Words, number: Any, c: Any) -> Any:
    python, limbs = c.pyapi, []
    low_bits = cgutils.get_or_insert_function(
        c.builder.module, ir.FunctionType(I64, [python.pyobj]), "PyLong_AsUnsignedLongLongMask"
    )
    limbs.append(c.builder.call(low_bits, [number]))
    for limb in range(1, kind.limbs):
        distance = python.long_from_longlong(I64(limb * LIMB_BITS))
        rest = python.number_rshift(number, distance)
        limbs.append(c.builder.call(low_bits, [rest]))
        python.decref(rest)
        python.decref(distance)
    return NativeValue(join(c.builder, limbs), is_error=python.c_api_error())


lower_cast(types.Integer, Words)(_from_integer)
lower_cast(types.IntegerLiteral, Words)(_from_integer)
unbox(Words)(_from_python)
