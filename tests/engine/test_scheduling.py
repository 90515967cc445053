"""Which steps run side by side."""

from concurrent.futures import Future

import pytest

from harness.engine.graph import Graph
from harness.engine.steps import Step, action
from harness.engine.worker import Failure


@action(1)
def nothing(job):
    pass


class FirstWave:
    """A pool whose steps all end at once. It notes the seeds of those that began together."""

    cores, gpu_trainings = 8, 2

    def __init__(self):
        self.seeds, self.is_over = [], False

    def submit(self, task):
        if not self.is_over:
            self.seeds.append(task.seed)
        future = Future()
        future.set_result(Failure("not run"))
        future.result = self._end_wave
        return future

    def _end_wave(self):
        self.is_over = True
        return Failure("not run")

    def close(self):
        pass


@pytest.mark.parametrize(
    ("device", "trainings", "others"),
    [("cpu", 2, 0), ("auto", 2, 0), (None, 2, 0), ("cuda", 2, 6), ("cuda:1", 2, 6)],
)
def test_trainings_on_a_gpu_leave_the_cores_to_other_steps(device, trainings, others):
    pool = FirstWave()
    with Graph.open(pool=pool, quiet=True) as graph:
        for seed in range(10):
            graph.add(Step("other", nothing, {}, seed=100 + seed))
            graph.add(Step("train", nothing, {}, seed=seed, threads=4, device=device, trains=True))
        graph.run()
    assert pool.seeds == [*range(trainings), *range(100, 100 + others)]
