"""Plays one round on several cores, where no episode depends on another member's."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

import numpy as np

from rlevo.interface import Player, Port
from rlevo.methods.arena import Arena, Round, part_of

# Several parts for each core, since some members take longer than others.
_PARTS_PER_CORE = 10
# A shorter round is over before threads would pay.
_LEAST_SECONDS = 0.01


class Crew:
    """An arena per core. The result is that of a single arena, bit for bit."""

    def __init__(self, arena: Arena, cores: int) -> None:
        self._arenas = [arena, *(Arena(arena.domain, arena.seed) for _ in range(cores - 1))]
        self._work_seconds = 0.0

    def play(
        self, player: Player, double: Callable[[Port], Player], round_: Round
    ) -> Iterator[float]:
        """`double` makes a player with the same members, and scratch memory of its own."""
        start = time.process_time()
        if len(self._arenas) == 1 or self._work_seconds < _LEAST_SECONDS:
            yield from self._arenas[0].play(player, round_)
        else:
            yield from self._play_in_parts(double, round_)
        self._work_seconds = time.process_time() - start

    def _play_in_parts(self, double: Callable[[Port], Player], round_: Round) -> Iterator[float]:
        members = np.arange(len(round_.selection.tallies))
        groups = np.array_split(members, min(len(members), _PARTS_PER_CORE * len(self._arenas)))
        parts = [part_of(round_, group[0], group[-1] + 1) for group in groups]
        waiting = iter(parts)
        stop = threading.Event()

        def work(arena: Arena) -> None:
            player = double(arena.port)
            for part in waiting:
                for _ in arena.play(player, part):
                    if stop.is_set():
                        return

        with ThreadPoolExecutor(len(self._arenas)) as threads:
            try:
                working = {threads.submit(work, arena) for arena in self._arenas}
                while working:
                    finished, working = wait(working, 0.2, FIRST_EXCEPTION)
                    for each in finished:
                        each.result()
                    round_.state["played"] = round_.selection.tallies["count"].sum()
                    round_.state["steps"] = sum(part.state["steps"] for part in parts)
                    yield round_.state["played"] / len(round_.scores)
            finally:
                stop.set()
