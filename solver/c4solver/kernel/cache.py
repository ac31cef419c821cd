"""Where compiled kernels are kept between runs.

numba's own cache notices changes only to a kernel's own file, and trusts whatever it finds. This one keeps a file for
each kernel and board, behind a checksum. A file that is damaged, or cannot be written, costs a compile and no more.
"""

import hashlib
import logging
import os
import pickle
import re
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import platformdirs
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target

from c4solver.geometry import STANDARD

_VARIABLE = "NUMBA_CACHE_DIR"
_PACKAGE = Path(__file__).parents[1]
_SOURCES = ("kernel/*.py", "bitboard.py", "features.py", "geometry.py", "lines.py", "network.py", "scores.py")
_DIGEST_BYTES = hashlib.sha256().digest_size

log = logging.getLogger("c4solver")


@cache
def cache_folder() -> Path:
    """Named after the processor, as machines may share a home folder, and after all else that shapes the code."""
    system, processor, extensions = cpu_target.target_context.codegen().magic_tuple()
    digest = hashlib.sha256(f"{system} {extensions} {sys.version} {numba.__version__} {llvmlite.__version__}".encode())
    for source in sorted(file for pattern in _SOURCES for file in _PACKAGE.glob(pattern)):
        digest.update(source.read_bytes())
    name = re.sub(r"[^\w.-]", "_", f"kernels-{processor}-{digest.hexdigest()[:16]}")
    return Path(os.environ.get(_VARIABLE) or platformdirs.user_cache_dir("c4book")) / name


class KernelCache(NullCache):  # type: ignore[misc]
    """What a numba dispatcher asks before it compiles, and tells afterwards. `about` names the kernel to people."""

    def __init__(self, name: str, about: str) -> None:
        self._name, self._about = name, about

    def holds(self, signature: Any) -> bool:
        return self._read(signature) is not None

    def load_overload(self, signature: Any, context: Any) -> Any:
        if (code := self._read(signature)) is None:
            _say_once(compile_notice(self._about, signature[0].geometry))
            return None
        return CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        code, file = serialize.dumps(compiled._reduce()), self._file(signature)
        temporary = file.with_name(f".{file.name}.{os.urandom(4).hex()}.tmp")
        try:
            temporary.write_bytes(hashlib.sha256(code).digest() + code)
            temporary.replace(file)
        except OSError as error:
            with suppress(OSError):
                temporary.unlink()
            if _is_writable():
                _say_once(f"Cannot keep compiled code in {file.parent}: {error.strerror}. The next run compiles again.")

    def _read(self, signature: Any) -> bytes | None:
        try:
            data = self._file(signature).read_bytes()
        except OSError:
            return None
        digest, code = data[:_DIGEST_BYTES], data[_DIGEST_BYTES:]
        return code if hashlib.sha256(code).digest() == digest else None

    def _file(self, signature: Any) -> Path:
        types = hashlib.sha256(" ".join(map(str, signature)).encode()).hexdigest()
        return cache_folder() / f"{signature[0].geometry}-{self._name}-{types[:8]}"


def compile_notice(about: str, geometry: object) -> str:
    board = "" if geometry is STANDARD else f" on {geometry}"
    then = "This happens only once." if _is_writable() else f"To keep it, set {_VARIABLE} to a writable folder."
    return f"Compiling {about}{board} for this machine. {then}"


def _is_writable() -> bool:
    with suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
    return os.access(cache_folder(), os.W_OK)


@cache
def _say_once(notice: str) -> None:
    log.info("%s", notice)
