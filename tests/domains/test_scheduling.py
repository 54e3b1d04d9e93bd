import functools

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from rlevo.domains.scheduling import ServerScheduling
from rlevo.domains.scheduling.orders import ORDERS, order_score
from rlevo.methods.fixed.schedulers import job_types
from tests.domains.driving import Driver
from tests.toy import outcome

pytestmark = pytest.mark.kernels

CORNERS = [
    [0, 0, 0, -50, -150],
    [0, 0, 0, -100, -150],
    [0, -50, -150, -150, -150],
    [0, -100, -150, -150, -150],
]


@functools.cache
def utility(kind, age):
    row = CORNERS[kind]
    beyond = max(age - 200, 0) * (row[4] - row[3]) / 50
    return np.interp(age, [0, 50, 100, 150, 200], row) + beyond


class SlowQueue:
    def __init__(self, types):
        self.types = types.tolist()
        # By job, oldest first.
        self.ages = {job: 99 - job for job in range(100)}
        self.time = 0

    def cell(self, job):
        return 4 * self.types[job] + min(self.ages[job] // 50, 3)

    def counts(self):
        return np.bincount([self.cell(job) for job in self.ages], minlength=16).tolist()

    def worth(self, job, later):
        return utility(self.types[job], self.ages[job] + later)

    def serve(self, job):
        reward = self.worth(job, 1)
        self.ages = {other: age + 1 for other, age in self.ages.items() if other != job}
        if self.time < 100:
            self.ages[100 + self.time] = 0
        self.time += 1
        return reward


def episode_types(slot):
    driver = Driver(ServerScheduling())
    return job_types(driver.world, driver.port, 0, slot)


@pytest.mark.parametrize("rule", ["random", "oldest", "mask"])
def test_the_queue_matches_a_slow_twin(rule):
    driver, random = Driver(ServerScheduling(empty_cell=rule)), np.random.default_rng(0)
    ranks = []
    for slot in range(12):
        twin = SlowQueue(job_types(driver.world, driver.port, 0, slot))
        # A liking for a few cells lets other jobs grow very old.
        liking = random.dirichlet([0.5] * 16) + 1e-6
        for time in range(200):
            counts = np.array(twin.counts())
            assert driver.seen == counts.tolist()
            allowed = counts > 0 if rule == "mask" else np.ones(16, bool)
            assert (driver.port.mask > 0).tolist() == allowed.tolist()
            action = random.choice(16, p=liking * allowed / (liking @ allowed))
            last = driver.step(action)
            unserved = driver.world.jobs["unserved"].tolist()
            (served,) = (job for job in twin.ages if not unserved[job])
            if counts[action]:
                assert served == max(job for job in twin.ages if twin.cell(job) == action)
            elif rule == "oldest":
                assert served == min(twin.ages)
            else:
                ranks.append((list(twin.ages).index(served) + 0.5) / len(twin.ages))
            assert last == pytest.approx((twin.serve(served), 1, 0, time == 199, False))
    if rule == "random":
        assert np.histogram(ranks, 4)[0] / len(ranks) == pytest.approx([0.25] * 4, abs=0.04)


def test_job_types_are_uniform_and_differ_between_episodes():
    types = np.array([episode_types(slot) for slot in range(100)])
    assert len(np.unique(types, axis=0)) == 100
    assert np.bincount(types.ravel()) / types.size == pytest.approx([0.25] * 4, abs=0.015)


@pytest.mark.parametrize("slot", range(2))
def test_orders_are_legal_and_none_beats_hindsight(slot):
    types, scores = episode_types(slot), {}
    for rule, serve in ORDERS.items():
        order, twin = serve(types), SlowQueue(types)
        # Serving a job that is not waiting raises a KeyError.
        scores[rule] = sum(twin.serve(job) for job in order)
        assert not twin.ages
        assert order_score(types, order) == pytest.approx(scores[rule])
    assert max(scores, key=scores.get) == "hindsight"


@pytest.mark.parametrize("slot", range(3))
def test_c_mu_matches_a_slow_twin(slot):
    types = episode_types(slot)
    twin = SlowQueue(types)
    for served in ORDERS["c-mu"](types):
        oldest = {twin.types[job]: job for job in reversed(twin.ages)}.values()
        assert served == min(oldest, key=lambda job: (twin.worth(job, 1) - twin.worth(job, 0), job))
        twin.serve(served)


def test_insertion_matches_a_slow_twin():
    types = episode_types(0).tolist()
    queue, served = [], []
    for newest in range(200):

        def worth(order, newest=newest):
            return sum(
                utility(types[job], newest - job + position)
                for position, job in enumerate(order, 1)
            )

        orders = [[*queue[:at], newest, *queue[at:]] for at in range(len(queue), -1, -1)]
        queue = max(orders, key=worth)
        if newest >= 99:
            served.append(queue.pop(0))
    assert ORDERS["insertion"](np.array(types)).tolist() == served + queue


def test_lp_always_serves_the_first_job_of_a_best_order():
    def optimum(worth):
        return worth[linear_sum_assignment(worth, maximize=True)].sum()

    types = episode_types(0)
    twin = SlowQueue(types)
    for served in ORDERS["lp"](types)[:-1]:
        positions = range(1, len(twin.ages) + 1)
        worth = np.array([[twin.worth(job, at) for at in positions] for job in twin.ages])
        row = list(twin.ages).index(served)
        rest = np.delete(worth, row, axis=0)[:, 1:]
        assert worth[row, 0] + optimum(rest) == pytest.approx(optimum(worth))
        twin.serve(served)


@pytest.mark.parametrize(
    ("method", "episodes", "published"),
    [
        ("random", 1000, -15_502),
        ("c-mu", 1000, -10_891),
        ("insertion", 1000, -13_607),
        ("lp", 60, -7_819),
    ],
)
def test_fixed_schedulers_are_within_4_percent_of_the_paper(method, episodes, published):
    metrics = outcome(ServerScheduling(), method, {"test.episodes": episodes}).metrics
    assert metrics["test_score"] == pytest.approx(published, rel=0.04)
