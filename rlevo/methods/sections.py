"""The sections of settings that belong to methods rather than to an engine."""

from typing import Literal, Self

from pydantic import model_validator

from rlevo.neat.settings import MAX_POPULATION
from rlevo.settings import Count, Real, Section, probability, setting

MAX_EPISODES = 10_000_000

# The keys that matter only where there are several policies to choose from.
CHOOSING = {"test.candidates", "test.copies", "test.validation"}
NEEDS_DISCRETE = "it learns a value per action, and the domain's actions are continuous"


class EvolutionSettings(Section):
    generations: Count = setting(100, "generations", ge=1, le=10_000_000)
    population: Count = setting(100, "networks in a generation", ge=2, le=MAX_POPULATION)
    episodes: Count = setting(
        0,
        "episodes in a generation; 0: one per network, or more if very short",
        ge=0,
        le=MAX_EPISODES,
    )
    draw: Literal["fresh", "shared", "fixed"] = setting(
        "fresh", "every episode is new; a generation's networks meet the same; or all do"
    )
    selection: Literal["off-line", "epsilon-greedy", "softmax", "interval"] = setting(
        "off-line", "which network plays next"
    )
    epsilon: Real = probability(0.25, "chance that a random network plays, and not the best")
    temperature: Real = setting(1.0, "of softmax selection, in units of score", ge=1e-9)
    confidence: Real = setting(1.28, "standard errors that interval estimation adds", ge=0)
    learning: Literal["none", "darwinian", "lamarckian"] = setting(
        "none", "networks do not learn; forget what they learn; or pass it on"
    )
    replay: Count = setting(
        0, "episodes saved from a generation, on which the next is first trained", ge=0, le=10_000
    )
    probe: Count = setting(
        0, "episodes per network, frozen, to score it at birth and after learning", ge=0, le=100
    )

    def round_size(self, episodes_each: int) -> int:
        return self.episodes or self.population * episodes_each

    @model_validator(mode="after")
    def _everyone_plays(self) -> Self:
        if 0 < self.episodes < self.population:
            raise ValueError(
                f"evolution.episodes ({self.episodes:,}) counts the episodes of a whole "
                f"generation, so it must be at least evolution.population ({self.population:,})"
            )
        return self

    def unread(self) -> set[str]:
        own = {"epsilon-greedy": "epsilon", "softmax": "temperature", "interval": "confidence"}
        keys = {key for selection, key in own.items() if selection != self.selection}
        return keys | ({"replay"} if self.learning == "none" else set())


class NetworkSettings(Section):
    slope: Real = setting(4.9, "of the sigmoid", gt=0, le=1e6)
    output: Literal["sigmoid", "linear"] = setting("sigmoid", "activation of a learner's outputs")
    recurrent: bool = setting(False, "links may form cycles; those out of nodes take a step")
    bins: Count = setting(
        0, "binary inputs per continuous observed value; 0: one scaled input", ge=0, le=1000
    )
    hidden: Count = setting(4, "hidden nodes of a hand-designed network", ge=0, le=10_000)
    direct: bool = setting(False, "its inputs also feed the outputs past the hidden layer")
    initial_sd: Real = setting(0.1, "standard deviation of its first weights", ge=0, le=1e6)
    weights_seed: Count = setting(0, "all runs draw those from this seed; 0: from their own", ge=0)


class TableSettings(Section):
    bins: Count = setting(8, "tiles across each continuous observed value", ge=1, le=1_000_000)
    tilings: Count = setting(10, "overlapping grids, over continuous values", ge=1, le=1000)
    on_policy: bool = setting(True, "Sarsa, rather than Q-learning")


class BudgetSettings(Section):
    episodes: Count = setting(10_000, "training episodes of a TD learner", ge=1, le=10**12)
    steps: Count = setting(0, "training ends with the episode that reaches this; 0: no limit", ge=0)


class TestSettings(Section):
    __test__ = False

    episodes: Count = setting(100, "fresh episodes for `test_score`", ge=1, le=MAX_EPISODES)
    candidates: Count = setting(10, "the best networks, of which one is kept", ge=1, le=1000)
    copies: Count = setting(
        0, "copies of a learning network, spread over its training, that may be kept", ge=0, le=1000
    )
    validation: Count = setting(20, "episodes on which each of them is judged", ge=1, le=10_000)
