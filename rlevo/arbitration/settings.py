"""The settings of arbitration."""

from typing import Literal, get_args

from rlevo.settings import Count, Real, Section, probability, setting

MAX_STRETCH = 2_000_000
MAX_STEPS = 10**9
MAX_SAVED_STEPS = 10_000_000

Rule = Literal[
    "w=q",
    "negotiated-w",
    "collective-happiness",
    "least-worst-unhappiness",
    "w-learning",
    "collective-w",
    "w-learning-full",
]
RULES = get_args(Rule)
# The rules that learn tables of W anew for each set of reward scales.
TABLE_RULES = ("w-learning", "collective-w")


def _temperature(default: float, meaning: str) -> float:
    return setting(default, meaning, ge=1e-6, le=1e6)


class AgentSettings(Section):
    steps: Count = setting(300_000, "steps in which all agents learn Q", ge=1, le=MAX_STEPS)
    stretch: Count = setting(
        3000, "steps of learning Q or W before the world is drawn anew", ge=1, le=MAX_STRETCH
    )
    gamma: Real = probability(0.6, "the agents' discount")
    first_temperature: Real = _temperature(0.5, "of their Boltzmann choice, as learning starts")
    temperature: Real = _temperature(0.02, "of that choice as learning ends, and ever after")


class ArbitrationSettings(Section):
    rule: Rule = setting("negotiated-w", "how the agents settle on an action")
    epsilon: Real = probability(0.1, "chance that a random action replaces theirs")
    w_steps: Count = setting(50_000, "steps in which W is learned", ge=1, le=MAX_SAVED_STEPS)

    def unread(self) -> set[str]:
        return set() if self.rule in (*TABLE_RULES, "w-learning-full") else {"w_steps"}


class ReplaySettings(Section):
    """Of the networks that see the whole state, one for each action or agent."""

    hidden: Count = setting(10, "hidden nodes of each network", ge=0, le=200)
    direct: bool = setting(False, "its inputs also feed the output past the hidden layer")
    slope: Real = setting(1.0, "of the hidden nodes' sigmoid", gt=0, le=1e6)
    initial_sd: Real = setting(0.1, "standard deviation of the first weights", ge=0, le=1e6)
    alpha: Real = setting(0.01, "learning rate", gt=0, le=1e6)
    last_alpha: Real = probability(1.0, "share of it that is left at the end, falling evenly")
    passes: Count = setting(30, "times that the saved steps are replayed", ge=1, le=10_000)


class TrialSettings(Section):
    count: Count = setting(100, "trials, each followed by its replays", ge=1, le=1_000_000)
    steps: Count = setting(1400, "steps in a trial", ge=1, le=100_000)
    remembered: Count = setting(
        1, "the latest trials, from which each replay but the first draws one", ge=1, le=1_000_000
    )
    redraw: bool = setting(True, "each trial is in new surroundings")
    gamma: Real = probability(0.6, "discount of the global reward")
    first_temperature: Real = _temperature(0.5, "of the Boltzmann choice in the first trial")
    last_temperature: Real = _temperature(0.02, "in the last trial")
    test_temperature: Real = _temperature(0.02, "in tests")
    epsilon: Real = probability(0.1, "chance that a random action replaces the chosen one")


class SwitchSettings(Section):
    agents: Count = setting(
        0, "the networks choose among the first so many agents; 0: among actions", ge=0, le=16
    )


class SearchSettings(Section):
    """Of the genetic algorithm over the reward scales."""

    population: Count = setting(60, "sets of reward scales in a generation", ge=2, le=1000)
    generations: Count = setting(30, "generations", ge=1, le=100_000)
    tournament: Count = setting(3, "members of which the fittest becomes a parent", ge=1, le=1000)
    crossover: Real = probability(0.7, "chance that a child mixes the scales of two parents")
    mutation: Real = probability(0.25, "chance that each scale is mutated")
    mutation_sd: Real = setting(1.0, "of the change in its natural logarithm", ge=0, le=100)
    smallest: Real = setting(0.001, "the lowest scale", ge=1e-9, le=1)
    elite: Count = setting(2, "the fittest, which live on and are tested again", ge=0, le=1000)
    parts: Count = setting(1, "episodes among which a test's steps are split", ge=1, le=1000)
    shared: bool = setting(False, "the members of a generation meet the same episodes")
    finalists: Count = setting(
        0, "the last generation's best, tested again; 0: the best test ever wins", ge=0, le=1000
    )
    final_tests: Count = setting(20, "shared tests of each finalist", ge=1, le=10_000)

    def unread(self) -> set[str]:
        return set() if self.finalists else {"final_tests"}
