import time

import pytest

from askwell.errors import Cancelled
from askwell.workers import Workers, batches, cores


def test_a_batch_ends_where_it_is_full_and_none_is_empty():
    assert list(batches(["a", "bcd", "efghi", "j"], len, 4)) == [["a", "bcd"], ["efghi"], ["j"]]
    assert list(batches(["abcd"], len, 4)) == [["abcd"]]


def test_results_come_in_order_and_few_tasks_are_drawn_ahead():
    tasks = iter(range(-100, 0))
    with Workers(2) as workers:
        results = workers.in_order(abs, tasks, lambda: None)
        assert next(results) == (-100, 100)
        skipped = next(tasks)
        assert skipped == -100 + 2 * cores()
        assert list(results) == [(task, -task) for task in range(-99, 0) if task != skipped]


def test_a_slow_task_can_be_stopped():
    calls = []

    def stop_the_third_time():
        calls.append(None)
        if len(calls) == 3:
            raise Cancelled

    with pytest.raises(Cancelled), Workers(1) as workers:
        list(workers.in_order(time.sleep, [600], stop_the_third_time))
