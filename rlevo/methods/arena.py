"""Plays rounds of episodes, in a compiled loop that joins a world and a player."""

import functools
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numba.core.errors import NumbaError
from numpy.typing import NDArray

from rlevo.domain import Domain, World
from rlevo.errors import RlevoError
from rlevo.interface import (
    Episode,
    Player,
    Port,
    after,
    begin,
    decide,
    new_episode,
    new_port,
    score,
    seat_of,
    solved,
)
from rlevo.jit import Record, cause_of, fields, inline, kernel, record
from rlevo.methods.contract import Progress, Work
from rlevo.methods.selection import Selection, new_selection, next_member, tally
from rlevo.streams import Purpose, key

UNLIMITED = 2**62

_TERMS = fields(key=np.int64, first_slot=np.int64, shared=bool, max_steps=np.int64, stops=bool)
# A round `failed` if a score was not finite.
_STATE = fields(
    played=np.int64, end=np.int64, steps=np.int64, solver=np.int64, over=bool, failed=bool
)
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
    return Round(selection, terms, _new_state(0, episodes), np.zeros(episodes))


def part_of(round_: Round, first: int, end: int) -> Round:
    """The episodes of an off-line round from `first` up to `end`, with its scores and tallies."""
    return round_._replace(state=_new_state(first, end))


def _new_state(played: int, end: int) -> Record:
    state = record(_STATE)
    state["played"], state["end"], state["solver"] = played, end, -1
    return state


def mean_score(round_: Round) -> float:
    played = int(round_.state["played"])
    return float(round_.scores[:played].sum()) / played


class Arena:
    """One run's world."""

    def __init__(self, domain: Domain, seed: int, steps_per_call: int = 1000) -> None:
        self.domain = domain
        self.seed = seed
        self.spaces = domain.spaces()
        self.world = domain.world()
        self.port = new_port(self.spaces)
        self._steps_per_call = steps_per_call

    def play(self, player: Player, round_: Round, world: World = None) -> Iterator[float]:
        """Play to the end of the round, pausing to yield the share of it that is done."""
        world = world or self.world
        play = functools.partial(_play, world, self.port, player, round_)
        for _ in self.in_bursts(play, round_, world):
            yield round_.state["played"] / len(round_.scores)

    def in_bursts(
        self, play: Callable[[int], None], round_: Round, world: World = None
    ) -> Iterator[None]:
        """Call `play` with the steps that it may take, until the round is over. Yields between."""
        while True:
            start = time.perf_counter()
            try:
                play(self._steps_per_call)
            except NumbaError as error:
                raise RlevoError(
                    f"{self.domain.name} does not compile: {cause_of(error)}"
                ) from error
            if round_.state["failed"]:
                self.domain.check(world or self.world)
                raise RlevoError(f"the domain {self.domain.name} gave a NaN or infinite number")
            if round_.state["over"]:
                return
            was_quick = time.perf_counter() - start < _SECONDS_PER_CALL
            self._steps_per_call = int(self._steps_per_call * (2 if was_quick else 0.7)) + 1
            yield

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


@inline
def is_due(round_: Round, pause_at: int) -> bool:
    return not round_.state.over and round_.state.steps < pause_at


@inline
def open_episode(
    world: World, port: Port, player: Player, round_: Round, number: int, member: int
) -> Episode:
    terms = round_.terms
    slot = round_.selection.tallies[member].count if terms.shared else number
    begin(player, port, member)
    return new_episode(world, port, terms.key, terms.first_slot + slot)


@inline
def close_episode(world: World, round_: Round, number: int, member: int, episode: Episode) -> None:
    """Note its score, which is not finite if a reward was not."""
    terms, state = round_.terms, round_.state
    result = score(world, episode.total_reward) if np.isfinite(episode.total_reward) else np.nan
    tally(round_.selection, member, result)
    round_.scores[number] = result
    state.played += 1
    state.steps += episode.steps
    state.failed |= not np.isfinite(result)
    if terms.stops and solved(world):
        state.solver = member
    is_used_up = state.played == state.end or state.steps >= terms.max_steps
    state.over = is_used_up or state.solver >= 0 or state.failed


@kernel
def _play(world: World, port: Port, player: Player, round_: Round, steps_allowed: int) -> None:
    """Go on with the round, until it is over or has used `steps_allowed` more steps."""
    pause_at = round_.state.steps + steps_allowed
    while is_due(round_, pause_at):
        number = round_.state.played
        member = next_member(round_.selection, number, len(round_.scores))
        episode = open_episode(world, port, player, round_, number, member)
        seat = seat_of(player, member)
        while not episode.is_over:
            episode = after(world, port, episode, decide(player, seat, port, episode.last))
        close_episode(world, round_, number, member, episode)
