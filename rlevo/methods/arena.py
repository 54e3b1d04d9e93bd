"""Plays rounds of episodes. It is the only compiled loop that knows both world and player."""

import functools
import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numba.core.errors import NumbaError
from numpy.typing import NDArray

from rlevo.domain import Domain, World
from rlevo.errors import RlevoError
from rlevo.interface import Player, Port, new_port, play, solved
from rlevo.jit import Record, cause_of, fields, kernel, record
from rlevo.methods.contract import Progress, Work
from rlevo.methods.selection import Selection, new_selection, next_member, tally
from rlevo.streams import Purpose, key

UNLIMITED = 2**62

_TERMS = fields(key=np.int64, first_slot=np.int64, shared=bool, max_steps=np.int64, stops=bool)
_STATE = fields(played=np.int64, end=np.int64, steps=np.int64, solver=np.int64, over=bool)
_SECONDS_PER_CALL = 0.1


class Round(NamedTuple):
    """Episodes that are shared out among the members of a player."""

    selection: Selection
    terms: Record
    state: Record
    scores: NDArray[np.float64]


def new_round(
    selection: Selection,
    episodes: int,
    key: int,
    first_slot: int = 0,
    shared: bool = False,
    max_steps: int = UNLIMITED,
    stops_at_solution: bool = False,
) -> Round:
    """With `shared`, every member's nth episode is the same."""
    terms = np.array([(key, first_slot, shared, max_steps, stops_at_solution)], _TERMS)[0]
    state = record(_STATE)
    state["end"], state["solver"] = episodes, -1
    return Round(selection, terms, state, np.zeros(episodes))


def part_of(round_: Round, first: int, end: int) -> Round:
    """The episodes that a range of members play in an off-line round."""
    members, episodes = len(round_.selection.tallies), len(round_.scores)
    state = record(_STATE)
    state["played"], state["end"] = (-(-each * episodes // members) for each in (first, end))
    state["solver"] = -1
    return round_._replace(state=state)


def mean_score(round_: Round) -> float:
    return float(round_.scores[: round_.state["played"]].mean())


class Arena:
    """One run's world."""

    def __init__(self, domain: Domain, seed: int) -> None:
        self.domain = domain
        self.seed = seed
        self.spaces = domain.spaces()
        self.world = domain.world()
        self.port = new_port(self.spaces)
        self._steps_per_call = 1000

    def play(self, player: Player, round_: Round, world: World = None) -> Iterator[float]:
        """Play to the end of the round, pausing to yield the share of it that is done."""
        state = round_.state
        while True:
            start = time.perf_counter()
            try:
                _play(world or self.world, self.port, player, round_, self._steps_per_call)
            except NumbaError as error:
                raise RlevoError(
                    f"{self.domain.name} does not compile: {cause_of(error)}"
                ) from error
            if not np.isfinite(round_.scores[state["played"] - 1]):
                self.domain.check(world or self.world)
                raise RlevoError(f"the domain {self.domain.name} gave a NaN or infinite number")
            if state["over"]:
                return
            was_quick = time.perf_counter() - start < _SECONDS_PER_CALL
            self._steps_per_call = int(self._steps_per_call * (2 if was_quick else 0.7)) + 1
            yield state["played"] / len(round_.scores)

    def judge(
        self, player: Player, members: int, episodes: int, key: int, done: float = 1.0
    ) -> Work[NDArray[np.float64]]:
        """Each member's mean score on the same episodes, which do not count as training."""
        yield Progress(done)
        round_ = new_round(new_selection(members), members * episodes, key, shared=True)
        for _ in self.play(player, round_):
            yield Progress(done, training=False)
        yield Progress(done, training=False)
        return round_.selection.tallies["mean"]

    def measure(self, player: Player) -> dict[str, float]:
        """The domain's own metrics of a frozen player with one member."""
        return self.domain.measure(functools.partial(self.test_scores, player))

    def test_scores(self, player: Player, world: World, episodes: int) -> NDArray[np.float64]:
        round_ = new_round(new_selection(1), episodes, key(self.seed, Purpose.TEST))
        for _ in self.play(player, round_, world):
            pass
        return round_.scores

    def test(self, player: Player, episodes: int) -> Work[dict[str, float]]:
        """The final metrics of a frozen player with one member."""
        scores = yield from self.judge(player, 1, episodes, key(self.seed, Purpose.TEST))
        return {"test_score": float(scores[0]), **self.measure(player)}


@kernel
def _play(world: World, port: Port, player: Player, round_: Round, steps_allowed: int) -> None:
    """Go on with the round, until it is over or has used `steps_allowed` more steps."""
    selection, terms, state = round_.selection, round_.terms, round_.state
    pause_at = state.steps + steps_allowed
    while not state.over and state.steps < pause_at:
        member = next_member(selection, state.played, len(round_.scores))
        slot = selection.tallies[member].count if terms.shared else state.played
        score, steps = play(world, port, player, member, terms.key, terms.first_slot + slot)
        tally(selection, member, score)
        round_.scores[state.played] = score
        state.played += 1
        state.steps += steps
        if terms.stops and solved(world):
            state.solver = member
        is_used_up = state.played == state.end or state.steps >= terms.max_steps
        state.over = is_used_up or state.solver >= 0 or not np.isfinite(score)
