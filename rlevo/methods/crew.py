"""Shares an off-line round among cores. No episode of it depends on another member's."""

import functools
import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from itertools import pairwise, takewhile
from typing import NamedTuple

from rlevo.methods.arena import Arena, Round, part_of
from rlevo.methods.pairs import new_claims, play_pair, suits_pairs
from rlevo.methods.selection import first_episode
from rlevo.td.network_player import NetworkPlayer, double

# Several for each core, since some members take longer than others.
_PARTS_PER_CORE = 8
# A shorter round is over before threads would pay.
_LEAST_SECONDS = 0.01
# A crew plays only the built-in worlds, which are quick.
_FIRST_STEPS_PER_CALL = 20_000


class _Part(NamedTuple):
    members: range
    first_episode: int
    round_: Round


class Crew:
    """The result is that of a single arena, bit for bit."""

    def __init__(self, arena: Arena, cores: int) -> None:
        new = functools.partial(Arena, arena.domain, arena.seed, _FIRST_STEPS_PER_CALL)
        per_core = 2 if arena.domain.plays_in_pairs else 1
        self._arenas = [[new() for _ in range(per_core)] for _ in range(cores)]
        self._work_seconds = 0.0

    def play(self, player: NetworkPlayer, round_: Round) -> Iterator[float]:
        """Like `Arena.play`. But a round that reaches its `max_steps` stops at other episodes."""
        start = time.process_time()
        if len(self._arenas) == 1 or self._work_seconds < _LEAST_SECONDS:
            parts = [_Part(range(len(round_.selection.tallies)), 0, round_)]
            pauses = self._work(self._arenas[0], player, parts)
        else:
            parts = _split(round_, _PARTS_PER_CORE * len(self._arenas))
            pauses = self._work_in_threads(player, parts)
        for _ in pauses:
            states = [(part.round_.state, part.first_episode) for part in parts]
            round_.state["played"] = sum(state["played"] - first for state, first in states)
            round_.state["steps"] = sum(state["steps"] for state, _ in states)
            yield round_.state["played"] / len(round_.scores)
        self._work_seconds = time.process_time() - start

    def _work(
        self, arenas: list[Arena], player: NetworkPlayer, parts: Iterable[_Part]
    ) -> Iterator[object]:
        if len(arenas) == 1 or not suits_pairs(player, arenas[0].port):
            for part in parts:
                yield from arenas[0].play(player, part.round_)
            return
        left, right = arenas
        sides = left.world, left.port, player, right.world, right.port, double(player)
        for members, _, round_ in parts:
            claims = new_claims(members.start)
            play = functools.partial(play_pair, *sides, round_, claims, members.stop)
            yield from left.in_bursts(play, round_)

    def _work_in_threads(self, player: NetworkPlayer, parts: list[_Part]) -> Iterator[None]:
        waiting = iter(parts)
        stop = threading.Event()

        def work(arenas: list[Arena]) -> None:
            taken = takewhile(lambda _: not stop.is_set(), waiting)
            for _ in self._work(arenas, double(player), taken):
                if stop.is_set():
                    return

        with ThreadPoolExecutor(len(self._arenas)) as threads:
            try:
                working = {threads.submit(work, arenas) for arenas in self._arenas}
                while working:
                    finished, working = wait(working, 0.2, FIRST_EXCEPTION)
                    for each in finished:
                        each.result()
                    yield
            finally:
                stop.set()


def _split(round_: Round, count: int) -> list[_Part]:
    """Parts of an even number of members, so that both sides of a pair end together."""
    members, episodes = len(round_.selection.tallies), len(round_.scores)
    size = 2 * -(-members // (2 * count))
    edges = [*range(0, members, size), members]
    firsts = [first_episode(edge, members, episodes) for edge in edges]
    return [
        _Part(range(*span), first, part_of(round_, first, end))
        for span, (first, end) in zip(pairwise(edges), pairwise(firsts), strict=True)
    ]
