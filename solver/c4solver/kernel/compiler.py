"""How Python functions become machine code."""

import inspect
from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numba
from numba.core import sigutils
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import register_jitable

from c4solver import bitboard, features, lines, scores
from c4solver.geometry import Geometry
from c4solver.kernel.cache import KernelCache
from c4solver.kernel.constants import GeometryType, type_of

Function = TypeVar("Function", bound=Callable[..., Any])
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_RULE_MODULES = (bitboard, features, lines)  # Kernels may call any function in these.
# No kernel allocates, so reference counts and division checks would be pure cost.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}


class _Part(JITCodeLibrary):  # type: ignore[misc]
    """Code that is only ever linked into an entry point, where all is optimised and assembled together.

    numba would do both for each function, and again for each of its callers, which takes a third of the time.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _PartCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Part(self.state.targetctx.codegen(), function.__qualname__)
        # numba files compiled code under the built-in that runs it. Python never runs a part, so any new one will do.
        self.state.targetctx = self.state.targetctx.subtarget(get_executable=lambda *_: object().__sizeof__)
        return super().compile_extra(function)


_AS_PART = {**_OPTIONS, "pipeline_class": _PartCompiler, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def inline(function: Function) -> Function:
    """Lets kernels call a function, which is compiled into each caller."""
    return cast(Function, register_jitable(forceinline=True, **_AS_PART)(function))


def subroutine(function: Function) -> Function:
    """Lets kernels call a function that is too large to copy, or that calls itself.

    A recursive one must always get the same types: a second version, made for a literal, cannot be loaded again.
    """
    return cast(Function, numba.njit(**_AS_PART)(function))


class EntryPoint(Generic[Arguments, Result]):
    """A kernel that Python calls, whose first argument is the geometry. Other kernels call its `kernel`."""

    def __init__(self, function: Callable[Arguments, Result], types: str, about: str) -> None:
        self.kernel: Any = numba.njit(nogil=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
        self.kernel._cache = KernelCache(function.__name__, about)
        self._types = types

    def on(self, geometry: Geometry) -> Callable[Arguments, Result]:
        """The kernel for one board, compiled now or loaded from the cache. It runs without the GIL.

        For speed it checks no argument: arrays must be contiguous, and have the types that it was declared with.
        """
        return cast(Callable[Arguments, Result], self.kernel.compile(self._signature(geometry)))

    def is_compiled(self, geometry: Geometry) -> bool:
        signature = self._signature(geometry)
        return signature in self.kernel.overloads or bool(self.kernel._cache.holds(signature))

    def _signature(self, geometry: Geometry) -> tuple[Any, ...]:
        declared = sigutils.normalize_signature(f"({self._types.replace('bitboard', 'none')},)")[0]
        return GeometryType(geometry), *(type_of(geometry) if own == numba.none else own for own in declared)


def entry_point(
    types: str, about: str = "the search"
) -> Callable[[Callable[Arguments, Result]], EntryPoint[Arguments, Result]]:
    """`types` are those of the arguments after the geometry, in numba's notation or as `bitboard`."""
    return lambda function: EntryPoint(function, types, about)


for _rule in {rule for module in _RULE_MODULES for _, rule in inspect.getmembers(module, inspect.isfunction)}:
    inline(_rule)
inline(scores.win_now)
inline(scores.next_beta)
