"""Domains with few enough states to list. Their rules are plain Python, tabulated once."""

import functools
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.descriptions import Described
from rlevo.domain import World
from rlevo.errors import RlevoError
from rlevo.settings import Count, setting

MAX_STATES = 1_000_000

OUTCOME = np.dtype([("probability", "f8"), ("reward", "f8"), ("state", "i4"), ("ends", "?")], True)


class Outcome(NamedTuple):
    probability: float
    reward: float
    state: Any
    ends: bool = False


class Model(NamedTuple):
    """The outcomes of action a in state s are rows `first[i]` up to `first[i + 1]` of `outcomes`,
    where i = s * actions + a. The rows before them are the ways in which an episode starts."""

    outcomes: NDArray[Any]
    first: NDArray[np.int64]
    actions: int


class FiniteDomain(Described):
    """A subclass gives `spaces`, `starts` and `outcomes`. A state is any hashable value."""

    # Whether an episode scores minus its steps, rather than the sum of its rewards.
    scores_steps: ClassVar[bool] = False

    max_steps: Count = setting(10_000, "the time limit of an episode", ge=1, le=10_000_000)

    def starts(self) -> Mapping[Any, float]:
        """The probability of each first state."""
        raise NotImplementedError

    def outcomes(self, state: Any, action: int) -> Iterable[Outcome]:
        raise NotImplementedError

    def observe(self, state: Any) -> tuple[int, ...]:
        return state

    def world(self) -> World:
        from rlevo.domains.finite.world import new_walk

        return new_walk(self, tabulated(self)[1])


@functools.lru_cache(maxsize=8)
def tabulated(domain: FiniteDomain) -> tuple[Model, NDArray[np.float32]]:
    """The model of the states that can be reached, and what is observed in each."""
    actions = domain.spaces().actions
    states: list[Hashable] = []
    numbers: dict[Hashable, int] = {}
    rows: list[tuple[float, float, int, bool]] = []
    first = []

    def add(outcomes: list[Outcome], where: str) -> None:
        chances = [each.probability for each in outcomes]
        if not (abs(sum(chances) - 1) < 1e-9 and min(chances) >= 0):
            raise RlevoError(f"{domain.name}: {where} must have probabilities that add up to 1")
        for probability, reward, state, ends in outcomes:
            if probability > 0:
                if numbers.setdefault(state, len(states)) == len(states):
                    states.append(state)
                rows.append((probability, reward, numbers[state], ends))
        if len(states) > MAX_STATES:
            raise RlevoError(f"{domain.name} passes the limit of {MAX_STATES:,} states")
        first.append(len(rows))

    add([Outcome(chance, 0, state) for state, chance in domain.starts().items()], "the starts")
    # The list grows while it is read.
    for state in states:
        for action in range(actions):
            add(list(domain.outcomes(state, action)), f"action {action} in state {state}")
    model = Model(np.array(rows, OUTCOME), np.array(first), actions)
    return model, _observations(domain, states)


def _observations(domain: FiniteDomain, states: list[Hashable]) -> NDArray[np.float32]:
    observed = len(domain.spaces().scale)
    rows = [domain.observe(state) for state in states]
    if any(np.shape(row) != (observed,) for row in rows):
        raise RlevoError(f"{domain.name}: `observe` must give a tuple of {observed} values")
    return np.array(rows, np.float32)
