"""`Workers` on a real Ray cluster."""

import shutil
import socket
import subprocess
import sys
from functools import partial

import pytest

import c4book
import worker_tasks
from c4book.cluster import ClusterError, WorkFailedError, on_ray
from c4solver import InputError
from held_build import wait_until
from ray_cluster import TESTS, local_cluster
from toy_builds import TOY, toy_book


@pytest.fixture(scope="module")
def cluster():
    with local_cluster() as cluster:
        cluster.add_node(cpus=2)
        yield cluster


@pytest.fixture
def other_commit(tmp_path):
    """The environment of a node whose c4book has the same version number, and one more line."""
    copy = shutil.copytree(c4book.__path__[0], tmp_path / "c4book", ignore=shutil.ignore_patterns("*.c4b"))
    with (copy / "builds/tasks.py").open("a") as source:
        source.write("CHANGED = True\n")
    return {"PYTHONPATH": f"{tmp_path}:{TESTS}"}


def test_a_nodes_threads_share_one_solver_and_failures_are_retried_but_not_for_ever(cluster, tmp_path):
    with on_ray(cluster.address, memory="8MB", board="5x4") as workers:
        first, second = dict(workers.map(partial(worker_tasks.meet, tmp_path), [0, 1])).values()
        assert first[:4] == second[:4] == (*first[:2], 8 << 20, "5x4")
        assert first[4] != second[4]

        endless = [workers.submit(worker_tasks.wait_for_stop, tmp_path / name) for name in ("x", "y")]
        workers.cancel(endless[0])  # which leaves one thread for all that follows
        assert sorted(workers.map(partial(worker_tasks.fail_once, tmp_path), "abc")) == list(enumerate("abc"))
        with pytest.raises(WorkFailedError, match=r"^0 failed 4 times, last on node .*: ZeroDivisionError: division"):
            list(workers.map(worker_tasks.divide, [2, 1, 0]))
        assert [(tmp_path / name).exists() for name in ("x", "y")] == [True, False]


def test_an_item_that_kills_every_worker_ends_the_work(cluster, monkeypatch):
    monkeypatch.setattr("c4book.cluster.workers.ATTEMPTS", 2)
    with on_ray(cluster.address, 1, "8MB") as workers, pytest.raises(WorkFailedError, match="its worker died"):
        list(workers.map(worker_tasks.crash, ["poison"]))


def test_a_late_node_takes_over_from_a_stuck_one_unless_it_has_other_code(
    cluster, other_commit, tmp_path, caplog, capfd
):
    nodes, stopped = [], tmp_path / "stopped"
    with on_ray(cluster.address, 1, "8MB") as workers:
        results = workers.map(partial(worker_tasks.stick_on_the_first_node, stopped), range(6))
        assert next(results) == (0, None)
        nodes += [cluster.add_node(LATE="wrong", **other_commit), cluster.add_node(LATE="right")]
        assert dict(results) == dict.fromkeys(range(1, 6), "right")
        wait_until(stopped.exists)
        wait_until(lambda: workers.wait([]) or "is refused: it has other code" in caplog.text)
    assert "SearchStoppedError" not in capfd.readouterr().err + caplog.text

    # For the next command it is there from the start, which is an error.
    refusal = rf"node 127.0.0.1 \({nodes[0].node_id[:8]}\) is refused: it has other code .*Install the same wheel"
    with on_ray(cluster.address, 1, "8MB") as workers, pytest.raises(ClusterError, match=refusal):
        wait_until(lambda: workers.wait([]))
    for node in nodes:
        cluster.kill_node(node)


CALLER_WITH_RAY = """
import sys, time, psutil, ray, c4book

@ray.remote(num_cpus=2)
class Trainer:
    def train(self):
        return "still training"

ray.init(address=sys.argv[1], log_to_driver=False)
trainer = Trainer.remote()
ray.get(trainer.train.remote())
children = []
c4book.build(**{toy}, out=sys.argv[2], memory="8MB", progress=lambda *_: children.extend(psutil.Process().children()))
while "C4Worker" in str(ray._private.state.actors(actor_state_name="ALIVE")):
    time.sleep(0.05)
print(ray.get(trainer.train.remote()), children)
"""


def test_a_build_uses_its_callers_ray_though_every_core_is_taken_and_leaves_it_running(cluster, tmp_path):
    command = [sys.executable, "-c", CALLER_WITH_RAY.format(toy=TOY), cluster.address, tmp_path]
    done = subprocess.run(command, env=cluster.env, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    assert "still training []" in done.stdout.splitlines()
    assert "Traceback" not in done.stderr
    assert (tmp_path / "book.c4b").read_bytes() == toy_book()


def test_a_machine_outside_the_cluster_is_told_so(cluster, unshared):
    # With process numbers of its own, the command sees none of the nodes' processes.
    command = [*unshared("--pid", "--fork", "--mount-proc"), sys.executable, "-m", "c4jobs", "plan"]
    done = subprocess.run([*command, "--address", cluster.address], capture_output=True, text=True, timeout=300)
    assert done.stderr.startswith("error: this machine is not a node of the cluster")


def test_a_closed_port_is_unreachable():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(ClusterError, match=r"cannot reach a cluster at .*: Connection refused"):
            on_ray(f"127.0.0.1:{closed.getsockname()[1]}")


@pytest.mark.parametrize("address", ["", "local", "127.0.0.1", "ray://127.0.0.1:10001", "127.0.0.1:99999"])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(InputError, match="write HOST:PORT"):
        on_ray(address)


def test_a_table_that_does_not_fit_is_refused_before_ray_starts():
    with pytest.raises(InputError, match="does not fit"):
        on_ray(memory="900TB")
