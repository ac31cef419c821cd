import os
import shutil
import subprocess
import sys
from pathlib import Path

import c4solver

SEARCH = """
import logging
from c4solver import Position, Solver
logging.basicConfig(level=logging.INFO, format="%(message)s")
solver = Solver("1MB")
print(solver.score(Position.from_moves("475772722323")), solver.nodes)
"""
NOTICE = "Compiling the search for this machine. This happens only once.\n"


def run(code, **environment):
    done = subprocess.run([sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def test_kernels_compile_once_and_search_alike_without_any_vector_extension(tmp_path):
    generic = {"NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    first, second, native = run(SEARCH, **generic), run(SEARCH, **generic), run(SEARCH)
    assert (first.stderr, second.stderr) == (NOTICE, "")
    assert first.stdout == second.stdout == native.stdout
    assert first.stdout.startswith("4 ")


def test_an_edit_to_any_module_that_kernels_use_invalidates_the_cache(tmp_path):
    shutil.copytree(Path(c4solver.__file__).parent, tmp_path / "c4solver")
    edit_each = """
import pathlib, re
from c4solver.kernel import compiler
root = pathlib.Path(compiler.__file__).parents[1]
waiting, seen = set(root.glob("kernel/*.py")), set()
while waiting:
    seen.add(file := waiting.pop())
    before = compiler.cache_folder()
    file.write_text(file.read_text() + "# edited")
    print(file.stem, compiler.cache_folder() != before)
    for module, names in re.findall(r"from c4solver[.]?(\\w*) import (.*)", file.read_text()):
        waiting |= {root / f"{name}.py" for name in ([module] if module else names.split(", "))} - seen
"""
    noticed = dict(line.split() for line in run(edit_each, PYTHONPATH=str(tmp_path)).stdout.splitlines())
    assert {"search", "table", "bitboard", "features", "geometry"} <= set(noticed)
    assert set(noticed.values()) == {"True"}


def test_a_kernel_runs_where_nothing_can_be_cached_and_says_how_to_keep_it(tmp_path):
    (tmp_path / "file").touch()
    code = "import logging; logging.basicConfig(level=logging.INFO); import c4book.orders"
    assert "set NUMBA_CACHE_DIR" in run(code, NUMBA_CACHE_DIR=str(tmp_path / "file" / "cache")).stderr


def test_loading_kernels_never_touches_the_environment_that_child_processes_inherit():
    watch = "import sys; sys.addaudithook(lambda event, given: event == 'os.putenv' and print(given[0]))"
    assert "NUMBA" not in run(f"{watch}\n{SEARCH}").stdout
