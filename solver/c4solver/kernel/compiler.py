"""How Python functions become machine code, and where that code is kept."""

import hashlib
import inspect
import logging
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, TypeVar, cast

import numba
import platformdirs
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import register_jitable

from c4solver import bitboard, features, geometry, lines, network, scores

Function = TypeVar("Function", bound=Callable[..., Any])

_CACHE_VARIABLE = "NUMBA_CACHE_DIR"
_RULE_MODULES = (bitboard, features, lines)  # Kernels may call any function in these.
_SOURCES = [
    *sorted(Path(__file__).parent.glob("*.py")),
    *(Path(inspect.getfile(module)) for module in (*_RULE_MODULES, geometry, network, scores)),
]
# No kernel allocates, so reference counts and division checks would be pure cost.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}


def inline(function: Function) -> Function:
    """Lets kernels call a function, which is compiled into each caller."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def subroutine(function: Function) -> Function:
    """Lets kernels call a function that is too large to copy, or that calls itself.

    A recursive one must always get the same types: numba's cache cannot load a second version, made for a literal.
    """
    return cast(Function, numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)(function))


def entry_point(signature: str, name: str = "the search") -> Callable[[Function], Function]:
    """Compiles a function that Python calls, or loads it from the cache. It runs without the GIL."""

    def compile_now(function: Function) -> Function:
        kernel = numba.njit(nogil=True, **_OPTIONS)(function)
        with global_compiler_lock, event.install_listener("numba:compile", _Announcer(name, _keep_in_cache(kernel))):
            kernel.compile(signature)
        kernel.disable_compile()
        return cast(Function, kernel)

    return compile_now


def cache_folder() -> Path:
    """Named after every kernel source, since numba itself notices changes only to the entry point's own file."""
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in _SOURCES)).hexdigest()
    return Path(os.environ.get(_CACHE_VARIABLE) or platformdirs.user_cache_dir("c4book")) / f"kernels-{digest[:16]}"


def _keep_in_cache(kernel: Any) -> bool:
    """Whether that is possible. numba reads its setting only here, so nothing else ever sees our folder."""
    folder, setting = cache_folder(), numba.config.CACHE_DIR
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        return False
    numba.config.CACHE_DIR = str(folder)
    try:
        kernel.enable_caching()
    finally:
        numba.config.CACHE_DIR = setting
    return True


class _Announcer(event.Listener):  # type: ignore[misc]
    """Says that something is being compiled, once for all the kernels of that name."""

    _announced: ClassVar[set[str]] = set()

    def __init__(self, name: str, kept: bool) -> None:
        self._name = name
        self._why = "This happens only once." if kept else f"To keep it, set {_CACHE_VARIABLE} to a writable folder."

    def on_start(self, _: object) -> None:
        if self._name not in self._announced:
            logging.getLogger("c4solver").info("Compiling %s for this machine. %s", self._name, self._why)
        self._announced.add(self._name)

    def on_end(self, _: object) -> None:
        pass


class _GeometryType(numba.types.Dummy):  # type: ignore[misc]
    pass


_GEOMETRY = _GeometryType("geometry")
numba.extending.register_model(_GeometryType)(numba.extending.models.OpaqueModel)
numba.extending.typeof_impl.register(geometry.Geometry)(lambda *_: _GEOMETRY)
for _name, _value in vars(geometry.STANDARD).items():
    if isinstance(_value, int):
        numba.extending.overload_attribute(_GeometryType, _name, inline="always")(
            (lambda value: lambda _: lambda _: value)(_value)
        )

for _rule in {rule for module in _RULE_MODULES for _, rule in inspect.getmembers(module, inspect.isfunction)}:
    inline(_rule)
inline(scores.win_now)
