"""Domains with few enough states to list. Their rules are plain Python, tabulated once."""

import functools
import math
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.descriptions import Described, users_fault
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
    if not actions or domain.spaces().actors > 1:
        raise RlevoError(f"{domain.name}: a finite domain has discrete actions, and one actor")
    states: list[Hashable] = []
    numbers: dict[Hashable, int] = {}
    rows: list[tuple[float, float, int, bool]] = []
    first: list[int] = []

    def add(outcomes: list[Outcome]) -> None:
        chances = [each.probability for each in outcomes]
        if not (abs(sum(chances) - 1) < 1e-9 and min(chances) >= 0):
            raise RlevoError(f"{domain.name}: {where} must have probabilities that add up to 1")
        for probability, reward, state, ends in outcomes:
            if not math.isfinite(reward):
                raise RlevoError(f"{domain.name}: {where} has a NaN or infinite reward")
            if probability > 0:
                if numbers.setdefault(state, len(states)) == len(states):
                    states.append(state)
                rows.append((probability, reward, numbers[state], ends))
        if len(states) > MAX_STATES:
            raise RlevoError(f"{domain.name} passes the limit of {MAX_STATES:,} states")
        first.append(len(rows))

    where = "the starts"
    try:
        add([Outcome(chance, 0, state) for state, chance in domain.starts().items()])
        # The list grows while it is read.
        for state in states:
            for action in range(actions):
                where = f"action {action} in state {state}"
                add(list(domain.outcomes(state, action)))
        where = "the observations"
        observations = _observations(domain, states)
    except RlevoError:
        raise
    except Exception as error:
        raise users_fault(error, f"for {where} of {domain.name}") from error
    return Model(np.array(rows, OUTCOME), np.array(first), actions), observations


def _observations(domain: FiniteDomain, states: list[Hashable]) -> NDArray[np.float32]:
    spaces = domain.spaces()
    observed = len(spaces.scale)
    rows = [domain.observe(state) for state in states]
    if any(np.shape(row) != (observed,) for row in rows):
        raise RlevoError(f"{domain.name}: `observe` must give a tuple of {observed} values")
    observations = np.array(rows, np.float32)
    # A table would take a value outside the range for the nearest one inside.
    is_outside = ~((observations >= spaces.low) & (observations <= spaces.high)).all(axis=1)
    if spaces.levels and is_outside.any():
        raise RlevoError(
            f"{domain.name}: the observation {rows[is_outside.argmax()]} is outside `spaces`, "
            f"which go from {spaces.low} to {spaces.high}"
        )
    return observations
