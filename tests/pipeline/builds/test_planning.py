from pathlib import Path

import pytest

from c4book import Book
from c4book.builds import planning, tasks
from c4book.builds.identity import Identity
from c4book.builds.reader import Build
from c4jobs.build_report import print_forecast
from toy_builds import TOY, TOYS, build_here, toy_book, workers_here


def plan(seed=None, **settings):
    with workers_here(board=settings.get("board")) as workers:
        return planning.plan(Identity.of(**settings), workers, seed=seed)


@pytest.mark.parametrize("toy", [TOY, TOYS["10x6"]])
def test_a_plan_foretells_the_counts_and_sizes_of_the_build(toy, tmp_path):
    forecast, built, build = plan(**toy), build_here(tmp_path, **toy), Build(tmp_path)
    assert forecast.plies == {ply.ply: (ply.positions, ply.to_search, ply.boards) for ply in build.manifest.plies}
    assert forecast.shards == len(build.shards(toy["depth"]))
    assert forecast.book_bytes == pytest.approx(Path(built.book).stat().st_size, abs=150)
    assert forecast.parquet_bytes == pytest.approx(sum(file.size for file in build.written().values()), rel=0.3)
    assert forecast.core_seconds > 0
    assert not forecast.unfinished
    assert not forecast.estimated_plies


def test_a_build_out_of_reach_gets_estimated_counts_and_a_lower_bound_that_say_so(monkeypatch, capsys):
    for name, small in {"_RUN_SECONDS": 0.01, "_COUNTING_SECONDS": 0, "_RANGES": 64, "_RANGE_BOARDS": 64}.items():
        monkeypatch.setattr(planning, name, small)
    forecast = plan(depth=10, board="10x6")
    assert forecast.estimated_plies == [5, 6, 7, 8, 9, 10]
    assert forecast.unfinished > 0
    assert forecast.sampled == 4
    print_forecast(forecast)
    printed = capsys.readouterr().out
    assert all(words in printed for words in ("from ply 5 on are estimates", "Search:  about", "Time:    more than"))


def test_estimated_counts_are_near_the_true_ones(monkeypatch):
    monkeypatch.setattr(planning, "_RUN_SECONDS", 0.01)
    monkeypatch.setattr(planning, "_COUNTING_SECONDS", 0)
    forecast = plan(depth=12)
    assert 12 in forecast.estimated_plies
    assert forecast.plies[12].boards == pytest.approx(12_236_101, rel=0.05)  # OEIS A212693


def test_a_plan_from_a_book_times_searches_that_start_from_its_outcomes(monkeypatch):
    seed, runs, time_run = Book.from_bytes(toy_book()), [], tasks.time_run
    monkeypatch.setattr(tasks, "time_run", lambda solver, run, stop: runs.append(run) or time_run(solver, run, stop))
    forecast = plan(seed, **TOY)
    assert sum(len(run.outcomes) for run in runs if run.shard.ply) == forecast.sampled > 0


def test_a_ply_without_positions_costs_nothing():
    assert plan(depth=42, root="2252576253462244111563365343671351441").core_seconds == 0
