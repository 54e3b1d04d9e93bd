"""A corridor, described as a user would describe a domain, and ways to drive runs."""

from rlevo import stepping
from rlevo.descriptions import Child, Option, Primitive, Task
from rlevo.domain import Spaces
from rlevo.domains.finite import FiniteDomain, Outcome
from rlevo.interface import new_port
from rlevo.methods.arena import new_round
from rlevo.methods.selection import new_selection
from tests.generalization import driving

BACK, ON = 0, 1
END = 4


class Corridor(FiniteDomain):
    """From 0 to 4. The step out of square n costs n + 1."""

    name = "corridor"
    revision = 1

    def spaces(self):
        return Spaces.discrete((END + 1,), actions=2)

    def starts(self):
        return {(0,): 1}

    def outcomes(self, state, action):
        after = state[0] + 1 if action == ON else max(state[0] - 1, 0)
        return [Outcome(1, -1 - state[0], (min(after, END),), ends=after >= END)]

    def options(self):
        return [
            Option("first half", lambda seen: seen[0] < 2, lambda seen: ON),
            Option("second half", lambda seen: seen[0] >= 2, lambda seen: ON),
        ]

    def task_graph(self):
        on = Child([Primitive(ON)])
        half = Task("half", [on], done=lambda seen: seen[0] >= 2, pseudo_reward=lambda seen: 100)
        rest = Task("rest", [on], done=lambda seen: seen[0] < 2)
        return Task("root", [Child([half]), Child([rest])])


def condition(experiment, method, **settings):
    overrides = {key.replace("__", "."): value for key, value in settings.items()}
    return driving.condition(experiment, method, overrides)


def play(arena, player, episodes, key=0):
    round_ = new_round(new_selection(1), episodes, key)
    for _ in arena.play(player, round_):
        pass
    return round_.scores


def noted(player):
    """The journal as (observation, entry) pairs."""
    journal, observed = player.journal, len(player.tiling.bins)
    length = journal.state["length"]
    seen = journal.observations[:length, :observed].astype(int).tolist()
    return list(zip(map(tuple, seen), journal.entries[:length], strict=True))


class Driver:
    """A compiled world, a step at a time."""

    def __init__(self, domain):
        self.world, self.port = domain.world(), new_port(domain.spaces())

    def start(self, slot):
        stepping.start(self.world, self.port, 0, slot)
        return self.seen()

    def step(self, action):
        return stepping.advance(self.world, self.port, action)

    def seen(self):
        return tuple(int(each) for each in self.port.observation[: len(self.port.wanted)])
