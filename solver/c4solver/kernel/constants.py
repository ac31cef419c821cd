"""How kernels are specialised for a board. Each geometry has a numba type of its own, which takes no space.

So a kernel is compiled anew for each geometry that it is given, and all that follows from the size is a constant.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    models,
    register_model,
    typeof_impl,
    unbox,
)

from c4solver.geometry import Cells, Geometry, Lines
from c4solver.kernel.words import I64, Words, limbs_for, literal

Function = TypeVar("Function", bound=Callable[[Geometry], int])


class GeometryType(types.Type):  # type: ignore[misc]
    def __init__(self, geometry: Geometry) -> None:
        self.geometry = geometry
        super().__init__(f"geometry({geometry})")


@register_model(GeometryType)
class _GeometryModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: GeometryType) -> None:
        super().__init__(manager, kind, [])


typeof_impl.register(Geometry)(lambda geometry, _: GeometryType(geometry))
unbox(GeometryType)(lambda kind, _, c: NativeValue(c.context.get_constant_null(kind)))


def type_of(geometry: Geometry, annotation: object = Cells) -> Any:
    """The numba type of a bitboard on this board, or of a set of lines or an int."""
    bits = {Cells: geometry.key_bits, Lines: geometry.line_bits}.get(cast(Any, annotation))
    return Words(limbs_for(bits)) if bits else types.int64


def lane_count(geometry: Geometry) -> int:
    """A vector has a lane for each column, and spare ones up to a multiple of four."""
    return -(-geometry.width // 4) * 4


def _value(kind: Any, value: int) -> Any:
    return literal(kind, value) if isinstance(kind, Words) else I64(value)


@infer_getattr
class _Attributes(AttributeTemplate):  # type: ignore[misc]
    key = GeometryType

    def generic_resolve(self, kind: GeometryType, name: str) -> Any:
        return type_of(kind.geometry, Geometry.__annotations__.get(name))


def _attribute(_: Any, __: Any, kind: GeometryType, ___: Any, name: str) -> Any:
    return _value(type_of(kind.geometry, Geometry.__annotations__.get(name)), getattr(kind.geometry, name))


lower_getattr_generic(GeometryType)(_attribute)


def constant(function: Function) -> Function:
    """Lets kernels call a function of the geometry, which runs as they compile. It returns Cells, Lines or an int."""

    def typer(_: Any, kind: GeometryType) -> Any:
        result = type_of(kind.geometry, function.__annotations__["return"])
        return result(kind), lambda *_: _value(result, function(kind.geometry))

    return cast(Function, intrinsic(typer))


def constant_lanes(function: Callable[[Geometry, int], int]) -> Callable[[Geometry], Any]:
    """The same for a vector. The function is asked about each column, and spare lanes hold 0."""

    def typer(_: Any, kind: GeometryType) -> Any:
        geometry, lanes = kind.geometry, lane_count(kind.geometry)
        result = Words(getattr(type_of(geometry, function.__annotations__["return"]), "limbs", 1), lanes)
        values = [function(geometry, column) for column in geometry.columns] + [0] * (lanes - geometry.width)
        return result(kind), lambda *_: literal(result, *values)

    return cast(Callable[[Geometry], Any], intrinsic(typer))


def constant_table(function: Callable[[Geometry], Sequence[Cells]]) -> Callable[[Geometry, int], Cells]:
    """The same for a list of bitboards, of which kernels ask for one by its index."""

    def typer(_: Any, kind: GeometryType, index: Any) -> Any:
        result = type_of(kind.geometry)

        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            entries = [literal(result, cells) for cells in function(kind.geometry)]
            table = ir.ArrayType(context.get_value_type(result), len(entries))(entries)
            name = builder.module.get_unique_name(function.__name__)
            return builder.load(builder.gep(cgutils.global_constant(builder, name, table), [I64(0), values[1]]))

        return result(kind, types.int64), generate

    return cast(Callable[[Geometry, int], Cells], intrinsic(typer))
