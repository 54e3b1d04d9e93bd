"""A corridor, described as a user would describe a domain."""

from rlevo.descriptions import Child, Option, Primitive, Task
from rlevo.domain import Spaces
from rlevo.domains.finite import FiniteDomain, Outcome

# The other action goes back.
ON = 1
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
