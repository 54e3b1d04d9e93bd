"""Controllers that do not learn."""

from typing import Literal

from rlevo.domain import Domain
from rlevo.domains.scheduling import ServerScheduling
from rlevo.methods.contract import Family, Method
from rlevo.methods.sections import (
    CHOOSING,
    TestSettings,
)
from rlevo.settings import Section, setting


class FixedController(Family):
    learns = False

    test: TestSettings

    def unread(self) -> set[str]:
        return CHOOSING

    def episodes(self, domain: Domain) -> int:
        return self.test.episodes


class RandomActions(FixedController):
    module = "rlevo.methods.fixed.random_actions"
    revision = 1


class SchedulerSettings(Section):
    rule: Literal["fifo", "c-mu", "insertion", "lp", "hindsight"] = setting(
        "fifo", "how the next job is chosen"
    )


class Scheduler(FixedController):
    module = "rlevo.methods.fixed.schedulers"
    revision = 1

    scheduler: SchedulerSettings

    def misfit(self, domain: Domain) -> str | None:
        return None if isinstance(domain, ServerScheduling) else "it schedules a server's jobs"


def _scheduler(rule: str, summary: str) -> Method:
    return Method(summary, Scheduler, {"scheduler.rule": rule})


METHODS = {
    "random": Method("takes any allowed action", RandomActions),
    "fifo": _scheduler("fifo", "serves the oldest job"),
    "c-mu": _scheduler("c-mu", "serves the type whose oldest job loses utility fastest"),
    "insertion": _scheduler("insertion", "puts each new job at its best place in the queue"),
    "lp": _scheduler("lp", "solves for the best order of the waiting jobs at each step"),
    "hindsight": _scheduler("hindsight", "knows the arrivals: a bound that no scheduler passes"),
}
