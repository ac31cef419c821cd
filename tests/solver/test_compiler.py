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
ORDER = """
import logging, numpy
from c4solver import STANDARD, Position
from c4solver.kernel.orders import move_orders
logging.basicConfig(level=logging.INFO, format="%(message)s")
position = Position.from_moves("45")
print(move_orders(STANDARD, numpy.array([position.mover]), numpy.array([position.discs]), 0, 2)[1])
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
from c4solver.kernel import cache
folder = cache.cache_folder.__wrapped__
root = pathlib.Path(cache.__file__).parents[1]
waiting, seen = set(root.glob("kernel/*.py")), set()
while waiting:
    seen.add(file := waiting.pop())
    before = folder()
    file.write_text(file.read_text() + "# edited")
    print(file.stem, folder() != before)
    for module, names in re.findall(r"from c4solver[.]?(\\w*) import (.*)", file.read_text()):
        waiting |= {root / f"{name}.py" for name in ([module] if module else names.split(", "))} - seen
"""
    noticed = dict(line.split() for line in run(edit_each, PYTHONPATH=str(tmp_path)).stdout.splitlines())
    assert {"search", "table", "bitboard", "features", "geometry"} <= set(noticed)
    assert [name for name, changed in noticed.items() if changed != "True"] == ["errors"]  # which no kernel raises


def test_a_damaged_file_in_the_cache_is_compiled_again(tmp_path):
    first = run(ORDER, NUMBA_CACHE_DIR=str(tmp_path))
    [file] = tmp_path.glob("kernels-*/*")
    whole = file.read_bytes()
    for damaged in (whole[: len(whole) // 2], whole[:5000] + bytes(500) + whole[5500:]):
        file.write_bytes(damaged)
        again = run(ORDER, NUMBA_CACHE_DIR=str(tmp_path))
        assert (again.stdout, again.stderr) == ("[[4 5]]\n", first.stderr)
    assert run(ORDER, NUMBA_CACHE_DIR=str(tmp_path)).stderr == ""


def test_a_cache_that_takes_no_more_bytes_still_ends_in_the_answer(tmp_path):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"
    done = run(f"{limit}\n{ORDER}", NUMBA_CACHE_DIR=str(tmp_path), PYTHONDONTWRITEBYTECODE="1")
    assert done.stdout == "[[4 5]]\n"
    assert "Cannot keep compiled code" in done.stderr
    assert not list(tmp_path.glob("*/*"))


def test_each_processor_has_a_folder_of_its_own():
    code = "from c4solver.kernel.cache import cache_folder; print(cache_folder().name)"
    generic, native = run(code, NUMBA_CPU_NAME="generic").stdout, run(code).stdout
    assert generic.startswith("kernels-generic-")
    assert native != generic


def test_a_kernel_runs_where_nothing_can_be_cached_and_says_how_to_keep_it(tmp_path):
    (tmp_path / "file").touch()
    assert "set NUMBA_CACHE_DIR" in run(ORDER, NUMBA_CACHE_DIR=str(tmp_path / "file" / "cache")).stderr


def test_loading_kernels_never_touches_the_environment_that_child_processes_inherit():
    watch = "import sys; sys.addaudithook(lambda event, given: event == 'os.putenv' and print(given[0]))"
    assert "NUMBA" not in run(f"{watch}\n{SEARCH}").stdout
