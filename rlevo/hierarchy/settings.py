"""The `tabular.*`, `options.*`, `maxq.*` and `subgoals.*` settings."""

from typing import Annotated

from pydantic import Field

from rlevo.settings import Count, Real, Section, probability, setting


class TabularSettings(Section):
    initial: Real = setting(0.0, "every value before learning", ge=-1e12, le=1e12)
    temperature: Real = setting(
        0.0, "at which Boltzmann exploration starts; 0: any of the best actions", ge=0, le=1e12
    )
    cooling: Real = probability(0.99, "the temperature's factor each time a goal is reached")

    def unread(self) -> set[str]:
        return set() if self.temperature else {"cooling"}


class OptionSettings(Section):
    with_actions: bool = setting(True, "single actions may be chosen too")


class MaxqSettings(Section):
    abstraction: bool = setting(True, "use the task graph's state abstractions")
    cooling: tuple[tuple[str, Annotated[Real, Field(ge=0, le=1)]], ...] = setting(
        (), 'for tasks that do not use tabular.cooling, as in [["root", 0.9], ["get", 0.95]]'
    )
    interrupt: Count = setting(
        0, "greedy execution: steps after which the root chooses again; 0: never", ge=0, le=10**9
    )
    hastening: Count = setting(10, "what that falls by in each episode, down to 1", ge=0, le=10**6)

    def unread(self) -> set[str]:
        return set() if self.interrupt else {"hastening"}


class SubgoalSettings(Section):
    after: Count = setting(
        20, "episodes of flat learning whose paths are clustered", ge=1, le=10**5
    )
    fast: Real = setting(
        0.25,
        "an observed value is part of a place if it changes this often, against the fastest",
        gt=0,
        le=1,
    )
    share: Real = setting(0.05, "of all legs, that must end in a subgoal", ge=0.01, le=1)
