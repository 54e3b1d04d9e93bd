"""Subgoal discovery by path clustering (after Gil and Nunes 2013; the details are ours).

The observed values that change often make a *place*. A path that reached the goal is cut into legs
wherever another value changes. Legs that end in one place form a cluster, and the place of a large
cluster is a subgoal.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rlevo.descriptions import Child, Option, Primitive, Task
from rlevo.domains.finite.routes import route
from rlevo.hierarchy.settings import SubgoalSettings
from rlevo.td.journal import Journal

Place = tuple[int, ...]


@dataclass(frozen=True)
class Subgoal:
    # Which observed values make a place, and this one's.
    axes: tuple[int, ...]
    target: Place
    # The action to take in each place from which a way to the target is known.
    way: dict[Place, int]

    def place(self, values: tuple[int, ...]) -> Place:
        return tuple([values[axis] for axis in self.axes])

    def option(self) -> Option:
        return Option(
            f"to {self.target}",
            applies=lambda values: self.place(values) in self.way,
            policy=lambda values: self.way[self.place(values)],
        )


def discover(journal: Journal, observed: int, actions: int, rule: SubgoalSettings) -> list[Subgoal]:
    """Each option's policy is the best route by the moves that the journal holds."""
    entries = journal.entries[: journal.state["length"]]
    seen = journal.observations[: len(entries), :observed].astype(np.int64)
    # Step t leads from entry t to entry t + 1.
    is_step, ends = ~entries["starts_episode"][1:], entries["terminated"][1:]
    changed = (seen[1:] != seen[:-1]) & is_step[:, None]
    is_fast = changed.sum(axis=0) >= rule.fast * changed.sum(axis=0).max()
    codes = np.ravel_multi_index((seen - seen.min(axis=0)).T[is_fast], np.ptp(seen, 0)[is_fast] + 1)
    _, examples, place_at = np.unique(codes, return_index=True, return_inverse=True)
    places = [tuple(row) for row in seen[examples][:, is_fast].tolist()]

    episode = entries["starts_episode"].cumsum()[1:]
    ends_leg = (ends | changed[:, ~is_fast].any(axis=1)) & np.isin(episode, episode[ends])
    clusters = np.bincount(place_at[1:][ends_leg], minlength=len(places))
    targets = np.flatnonzero((clusters > 0) & (clusters >= rule.share * clusters.sum()))

    steps = np.stack((place_at[:-1], entries["action"][:-1], place_at[1:]))[:, is_step & ~ends]
    shape = (len(places), actions, len(places))
    moves: defaultdict[tuple[Place, int], Counter[Place]] = defaultdict(Counter)
    kinds, counts = np.unique(np.ravel_multi_index(tuple(steps), shape), return_counts=True)
    for before, action, after, count in zip(*np.unravel_index(kinds, shape), counts, strict=True):
        moves[places[before], int(action)][places[after]] = int(count)

    def chances(place: Place, action: int) -> list[tuple[Place, float]]:
        total = moves[place, action].total()
        return [(after, count / total) for after, count in moves[place, action].items()]

    axes = tuple(np.flatnonzero(is_fast).tolist())
    return [
        Subgoal(axes, places[target], route(places, places[target], actions, chances))
        for target in targets
    ]


def root_task(actions: int, subgoals: Sequence[Subgoal]) -> Task:
    """A choice among the actions and the options. An option's value depends on the place alone."""
    leaves = [Primitive(action) for action in range(actions)]

    def subtask(subgoal: Subgoal) -> Task:
        option = subgoal.option()
        follow = Child(leaves, sees=subgoal.place, pick=option.action)
        return Task(option.name, [follow], done=lambda values: not option.applies(values))

    nodes: list[Task | Primitive] = [*leaves, *map(subtask, subgoals)]
    return Task("root", [Child([node]) for node in nodes])
