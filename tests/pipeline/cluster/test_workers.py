"""Tasks here are local functions, which Ray sends to the nodes whole."""

import os
import socket
import threading
import time

import pytest
from ray._private import services

from c4book.cluster import ClusterError, Workers, WorkFailedError
from c4solver import InputError, SearchStoppedError
from ray_cluster import local_cluster


@pytest.fixture(scope="module")
def cluster():
    with local_cluster() as cluster:
        cluster.add_node(cpus=2)
        yield cluster


@pytest.fixture
def other_version(tmp_path):
    """The environment of a node that has another c4book installed."""
    (tmp_path / "c4book-9.9.dist-info").mkdir()
    (tmp_path / "c4book-9.9.dist-info/METADATA").write_text("Metadata-Version: 2.1\nName: c4book\nVersion: 9.9\n")
    return {"PYTHONPATH": str(tmp_path)}


def test_a_nodes_threads_share_one_solver_and_failures_are_retried_but_not_for_ever(cluster, tmp_path):
    def meet(solver, item, stop):
        (tmp_path / str(item)).touch()
        while not ((tmp_path / str(1 - item)).exists() or stop.is_set()):
            time.sleep(0.01)
        return os.getpid(), id(solver), solver.memory, threading.get_ident()

    def fail_once(solver, item, stop):
        if not (tmp_path / item).exists():
            (tmp_path / item).touch()
            raise MemoryError
        return item

    def divide(solver, item, stop):
        return 1 / item

    with Workers(cluster.address, memory="8MB") as workers:
        first, second = dict(workers.map(meet, [0, 1])).values()
        assert first[:3] == second[:3] == (*first[:2], 8 << 20)
        assert first[3] != second[3]
        assert sorted(workers.map(fail_once, ["a", "b", "c"])) == [(0, "a"), (1, "b"), (2, "c")]
        with pytest.raises(WorkFailedError, match=r"^0 failed 4 times, last on node .*: ZeroDivisionError: division"):
            list(workers.map(divide, [2, 1, 0]))


def test_an_item_that_kills_every_worker_ends_the_work(cluster):
    def crash(solver, item, stop):
        os._exit(1)

    with Workers(cluster.address, 1, "8MB") as workers, pytest.raises(WorkFailedError, match="its worker died"):
        list(workers.map(crash, ["poison"]))


def test_a_late_node_takes_over_from_a_stuck_one_unless_it_has_another_version(
    cluster, other_version, tmp_path, caplog, capfd
):
    def stick_on_the_first_node(solver, item, stop):
        while "LATE" not in os.environ and item != 0:
            if stop.is_set():
                (tmp_path / "stopped").touch()
                raise SearchStoppedError
            time.sleep(0.01)
        return os.environ.get("LATE")

    def ask_again(solver, item, stop):
        time.sleep(0.1)

    nodes = []
    with Workers(cluster.address, 1, "8MB") as workers:
        results = workers.map(stick_on_the_first_node, range(6))
        assert next(results) == (0, None)
        nodes += [cluster.add_node(LATE="wrong", **other_version), cluster.add_node(LATE="right")]
        assert dict(results) == dict.fromkeys(range(1, 6), "right")
        for _ in workers.map(ask_again, range(600)):
            if "is refused: it has c4book 9.9" in caplog.text and (tmp_path / "stopped").exists():
                break
        else:
            pytest.fail("the node was not refused, or the stuck task not stopped")
    assert "SearchStoppedError" not in capfd.readouterr().err + caplog.text

    # For the next command it is there from the start, which is an error.
    refusal = rf"node 127.0.0.1 \({nodes[0].node_id[:8]}\) is refused: it has c4book 9.9, not "
    with Workers(cluster.address, 1, "8MB") as workers, pytest.raises(ClusterError, match=refusal):
        list(workers.map(ask_again, range(600)))
    for node in nodes:
        cluster.kill_node(node)


def test_a_machine_outside_the_cluster_is_told_so(cluster, monkeypatch):
    monkeypatch.setattr(services, "find_node_ids", set)  # the nodes that run on this machine
    with pytest.raises(ClusterError, match="this machine is not a node of the cluster"):
        Workers(cluster.address)


def test_a_closed_port_is_unreachable():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(ClusterError, match=r"cannot reach a cluster at .*: Connection refused"):
            Workers(f"127.0.0.1:{closed.getsockname()[1]}")


@pytest.mark.parametrize("address", ["", "local", "127.0.0.1", "ray://127.0.0.1:10001", "127.0.0.1:99999"])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(InputError, match="write HOST:PORT"):
        Workers(address)


def test_a_table_that_does_not_fit_is_refused_before_ray_starts():
    with pytest.raises(InputError, match="does not fit"):
        Workers(memory="900TB")
