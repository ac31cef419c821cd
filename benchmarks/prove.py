"""Proofs of empty boards: their results, two cores against one, and what kills and a lost node cost.

uv run python benchmarks/prove.py boards [BOARD ...] [--minutes 60] [--keep DIR]
uv run python benchmarks/prove.py cores|kills|nodes [BOARD]

It exits 1 if a target is missed. `boards` is by default all published ones with columns + rows up to 14, 7x8 and 6x9.
A board that runs out of time shows how far it came, and with --keep the next run goes on from there.
Compiling is not timed.
"""

import argparse
import json
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from c4book.builds.folder import Folder
from c4book.proving.driver import part_nodes
from c4book.proving.manifest import ProofManifest
from c4book.proving.published import published
from c4book.proving.reader import holds_proof
from c4book.proving.summary import proof_status
from c4solver import Position, Solver

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from ray_cluster import local_cluster

SMALL = [f"{width}x{height}" for width in range(4, 11) for height in range(4, 15 - width)]
BOARDS = [board for board in SMALL if published(Position.empty(board))] + ["7x8", "6x9"]
LEAST_SPEED_UP, MOST_NODES = 1.6, 1.3


def compile_for(board):
    solver = Solver("1MB", board=board)
    solver.warm_up()
    solver.ranked_columns(Position.empty(board), 1)


def start(board, out, memory, *flags):
    compile_for(board)
    command = [sys.executable, "-m", "c4jobs", "prove", "--json", "--board", board, "--out", out, "--memory", memory]
    return subprocess.Popen([*map(str, command), *flags], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def finish(process, seconds=None):
    output, errors = process.communicate(timeout=seconds)
    if process.returncode:
        sys.exit(f"c4book prove failed:\n{errors[-2000:]}")
    return json.loads(output)


def wait_for_nodes(process, out, nodes):
    while not holds_proof(out) or sum(run.search_nodes for run in ProofManifest.read(Folder(out)).runs) < nodes:
        if process.poll() is not None:
            sys.exit("The proof ended before it could be disturbed: choose a larger board.")
        time.sleep(0.2)


def boards(options, folder):
    print("| Board | First player | Column | As published | M nodes | Parts | Seconds |\n|---|---|--:|---|--:|--:|--:|")
    for board in options.boards or BOARDS:
        out = (options.keep or folder) / board
        process = start(board, out, options.memory)
        with suppress(subprocess.TimeoutExpired):
            finish(process, options.minutes * 60)
        process.send_signal(signal.SIGTERM)
        process.wait()
        proof = proof_status(out)
        result = proof.outcome or f"open: roughly {proof.work.share:.0%} of whether it scores {proof.work.beta}"
        agrees = "yes" if proof.published and proof.published.agrees_with(proof.value) else ""
        cost = f"{proof.nodes / 1e6:,.2f} | {proof.parts:,} | {proof.seconds:,.1f}"
        print(f"| {board} | {result} | {proof.column or ''} | {agrees} | {cost} |", flush=True)
        yield bool(agrees)


def cores(options, folder):
    for board in options.boards or ["8x6"]:
        compile_for(board)
        solver = Solver(options.memory, board=board)
        solver.warm_up()
        began = time.perf_counter()
        outcome, alone, nodes = solver.outcome(Position.empty(board)), time.perf_counter() - began, solver.nodes
        del solver
        began = time.perf_counter()
        proof = finish(start(board, folder / board, options.memory, "--cpus", "2"))
        together = time.perf_counter() - began
        print(f"{board}, a search on one thread: {outcome}, {nodes / 1e6:,.1f} M nodes, {alone:.1f} s")
        print(f"{board}, the command on two cores: {proof['outcome']}, {proof['nodes'] / 1e6:,.1f} M, {together:.1f} s")
        print(f"Two cores are {alone / together:.2f}x as fast (target: {LEAST_SPEED_UP}x).", flush=True)
        yield proof["outcome"] == outcome and alone / together >= LEAST_SPEED_UP


def kills(options, folder):
    """What a kill leaves unrecorded is charged too: the time since the last save, and a whole leaf for each thread."""
    for board in options.boards or ["8x6"]:
        whole = finish(start(board, folder / f"{board}-whole", options.memory))
        out, unrecorded = folder / board, 0
        for quarter in (1, 2, 3):
            process = start(board, out, options.memory)
            wait_for_nodes(process, out, whole["nodes"] * quarter / 4)
            process.kill()
            killed = time.time()
            process.wait()
            proof = proof_status(out)
            run = proof.runs[-1]
            unsaved = killed - run.started.timestamp() - run.seconds
            a_thread = unsaved * run.search_nodes / run.search_seconds + part_nodes(proof.nodes, run.threads)
            unrecorded += run.threads * a_thread
        unrecorded += max(sum(run.search_nodes for run in proof.runs) - proof.nodes, 0)  # a save that was cut short
        yield compare(f"{board}, killed three times", finish(start(board, out, options.memory)), unrecorded, whole)


def nodes(options, folder):
    """Three nodes of one thread and one table each, on this machine. The dead one is charged a whole leaf."""
    for board in options.boards or ["8x6"]:
        here = finish(start(board, folder / f"{board}-here", options.memory))
        with local_cluster() as cluster:
            doomed, *_ = (cluster.add_node() for _ in range(3))
            whole = finish(start(board, folder / f"{board}-whole", options.memory, "--address", cluster.address))
            process = start(board, folder / board, options.memory, "--address", cluster.address)
            wait_for_nodes(process, folder / board, whole["nodes"] / 2)
            cluster.kill_node(doomed)
            proof = finish(process)
        unrecorded = part_nodes(proof["nodes"], 3)
        print(f"{board}, on this machine's threads with one table: {here['nodes'] / 1e6:,.1f} M nodes")
        yield compare(f"{board}, on three nodes of which one dies", proof, unrecorded, whole)


def compare(title, proof, unrecorded, whole):
    ratio = (proof["nodes"] + unrecorded) / whole["nodes"]
    print(
        f"{title}: {proof['outcome']}, {proof['nodes'] / 1e6:,.1f} M nodes and up to {unrecorded / 1e6:,.1f} M lost. "
        f"Undisturbed: {whole['outcome']}, {whole['nodes'] / 1e6:,.1f} M. Ratio: {ratio:.2f}x (target: {MOST_NODES}x).",
        flush=True,
    )
    return proof["outcome"] == whole["outcome"] and ratio <= MOST_NODES


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (boards, cores, kills, nodes)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("boards", nargs="*")
    parser.add_argument("--memory", default="1GB")
    parser.add_argument("--minutes", type=float, default=60, help="the most for each of the boards")
    parser.add_argument("--keep", type=Path, help="a folder for the proofs of the boards")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        met = list(measures[options.measure](options, Path(folder)))
    sys.exit(not all(met))
