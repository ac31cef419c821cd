import itertools
import random

import pytest

from c4book.cluster.runs import NeighbourRuns


@pytest.mark.parametrize("count", [0, 1, 5, 2000])
def test_each_number_is_handed_out_once_in_long_runs_even_if_threads_are_slow_or_stop(count):
    runs, chance = NeighbourRuns(count), random.Random(count)
    taken = {thread: [] for thread in ("fast", "slow", "slower", "dead")}
    for thread in itertools.chain(taken, iter(lambda: chance.choices(list(taken), [20, 4, 1, 0])[0], None)):
        if (number := runs.take(thread)) is None:
            break
        taken[thread].append(number)
    assert sorted(itertools.chain(*taken.values())) == list(range(count))
    jumps = sum(after != before + 1 for numbers in taken.values() for before, after in itertools.pairwise(numbers))
    assert jumps < 60
