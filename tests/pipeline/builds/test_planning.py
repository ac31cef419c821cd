from pathlib import Path

import pytest

from c4book.builds import planning
from c4book.builds.identity import Identity
from c4book.builds.reader import Build
from toy_builds import TOY, build_here, workers_here


def test_a_plan_foretells_the_counts_and_sizes_of_the_build(tmp_path):
    plan, built = planning.plan(Identity(**TOY), workers_here()), build_here(tmp_path, **TOY)
    assert plan.plies == Build(tmp_path).manifest.plies
    assert plan.book_bytes == pytest.approx(Path(built.book).stat().st_size, abs=100)
    assert plan.parquet_bytes == pytest.approx(sum(file.size for file in Build(tmp_path).written().values()), rel=0.3)
    assert plan.core_seconds > 0
    assert not plan.is_lower_bound


def test_a_sample_that_takes_too_long_is_cut_short_and_the_estimate_says_so(monkeypatch):
    monkeypatch.setattr(planning, "_SAMPLE_SECONDS", 0.01)
    assert planning.plan(Identity(1, exact=True), workers_here()).is_lower_bound


def test_a_ply_without_positions_costs_nothing():
    identity = Identity(42, root="2252576253462244111563365343671351441")
    assert planning.plan(identity, workers_here()).core_seconds == 0
