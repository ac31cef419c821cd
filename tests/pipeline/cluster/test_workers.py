"""Who does what: on real threads, and against a back end that does only what the test tells it to."""

import threading
from concurrent.futures import CancelledError
from functools import partial

import pytest

import worker_tasks
from c4book.cluster import ClusterError, Workers, WorkFailedError, on_threads
from c4book.cluster.backend import Broken, Failed, Joined, Left, Machine, Returned
from c4solver import InputError
from held_build import wait_until

FIRST, SECOND = Machine(0, "first", 1, 0), Machine(1, "second", 2, 0)


class Scripted:
    def __init__(self, *machines):
        self.machines, self.started, self.stopped = machines, [], []

    def open(self, report):
        self.report = report
        for machine in self.machines:
            report(Joined(machine))

    def run(self, machine, call, task, item):
        assert call == len(self.started)
        self.started.append((machine, item))

    def stop(self, machine, call):
        self.stopped.append(call)

    def close(self):
        pass


def test_threads_share_the_solver_and_work_at_the_same_time(solver, tmp_path):
    with on_threads(solver, 2) as workers:
        first, second = dict(workers.map(partial(worker_tasks.meet, tmp_path), [0, 1])).values()
        assert (workers.threads, list(workers.tables.values())) == (2, [solver.memory])
    assert first[1] == second[1] == id(solver)
    assert first[-1] != second[-1]


@pytest.mark.parametrize(("in_order", "expected"), [(False, {0, 50}), (True, {0, 1})])
def test_threads_take_a_run_each_or_turns_at_one(in_order, expected, solver):
    begun, both = [], threading.Barrier(2)

    def note(solver, item, stop):
        begun.append(item)
        both.wait(60)
        return -item

    with on_threads(solver, 2) as workers:
        assert sorted(workers.map(note, range(100), in_order=in_order)) == [(item, -item) for item in range(100)]
    assert set(begun[:2]) == expected


def test_on_threads_an_error_is_raised_as_it_is_and_the_other_tasks_are_stopped(solver, tmp_path):
    def task(solver, item, stop):
        return 1 / item if item == 0 else worker_tasks.wait_for_stop(solver, tmp_path / "stopped", stop)

    with on_threads(solver, 2) as workers:
        with pytest.raises(ZeroDivisionError):
            list(workers.map(task, [0, 1]))
        wait_until((tmp_path / "stopped").exists)
        assert list(workers.map(worker_tasks.divide, [4])) == [(0, 0.25)]


def test_a_cancelled_job_makes_room_for_the_next_and_one_that_waits_never_starts(solver, tmp_path):
    with on_threads(solver, 1) as workers:
        running, waiting = (workers.submit(worker_tasks.wait_for_stop, tmp_path / name) for name in "ab")
        last = workers.submit(worker_tasks.divide, 2)
        assert workers.wait([running, waiting, last], 0) == workers.idle == []
        workers.cancel(waiting)
        workers.cancel(running)
        wait_until(lambda: workers.wait([last]))
    assert last.result() == 0.5
    assert [file.name for file in tmp_path.iterdir()] == ["a"]
    with pytest.raises(CancelledError):
        running.result()


def test_a_job_runs_on_the_thread_that_it_asks_for_or_else_beside_it():
    workers = Workers(backend := Scripted(FIRST, SECOND))
    workers.wait([])
    wanted = workers.idle[-1]
    for item in "abc":
        workers.submit(None, item, on=wanted)
    assert backend.started == [(SECOND, "a"), (SECOND, "b"), (FIRST, "c")]


def test_the_job_of_a_lost_machine_goes_to_the_next_and_its_late_result_is_ignored():
    workers = Workers(backend := Scripted(FIRST))
    job = workers.submit(None, "a")
    workers.wait([job], 0)
    for event in (Left(FIRST), Returned(0, "late"), Joined(SECOND)):
        backend.report(event)
    assert workers.wait([job], 0) == []
    backend.report(Returned(1, "found"))
    assert [(job.result(), job.thread.machine) for job in workers.wait([job], 0)] == [("found", SECOND)]
    assert [thread.machine for thread in workers.idle] == [SECOND, SECOND]


def test_a_job_that_keeps_failing_ends_alone():
    workers = Workers(backend := Scripted(FIRST))
    bad, good = workers.submit(None, "bad"), workers.submit(None, "good")
    for call in range(4):
        assert workers.wait([bad, good], 0) == []
        backend.report(Failed(call, "no luck"))
    assert workers.wait([bad, good], 0) == [bad]
    with pytest.raises(WorkFailedError, match="bad failed 4 times, last on node first: no luck"):
        bad.result()
    assert backend.started[-1] == (FIRST, "good")


def test_a_job_is_repeated_once_on_another_machine_and_the_slower_copy_is_stopped():
    workers = Workers(backend := Scripted(FIRST, SECOND))
    job = workers.submit(None, "a")
    workers.wait([job], 0)
    workers.repeat([job])
    workers.repeat([job])
    assert backend.started == [(FIRST, "a"), (SECOND, "a")]
    backend.report(Returned(1, "found"))
    assert (workers.wait([job], 0), backend.stopped) == ([job], [0])
    assert FIRST not in [thread.machine for thread in workers.idle]


def test_a_broken_back_end_stays_broken():
    workers = Workers(backend := Scripted(FIRST))
    workers.connect()
    backend.report(Broken(ClusterError("gone")))
    for _ in range(2):
        with pytest.raises(ClusterError, match="gone"):
            list(workers.map(None, "ab"))


def test_no_cpus_are_refused(solver):
    with pytest.raises(InputError, match="at least 1"):
        on_threads(solver, 0)
