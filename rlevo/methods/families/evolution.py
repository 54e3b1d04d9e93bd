"""NEAT and its variations."""

from typing import Any, ClassVar

from rlevo.domain import Domain
from rlevo.methods.contract import Family, Method
from rlevo.methods.sections import (
    NEEDS_DISCRETE,
    BudgetSettings,
    EvolutionSettings,
    NetworkSettings,
    TestSettings,
)
from rlevo.neat.settings import NeatSettings
from rlevo.store.policies import NetworkFile
from rlevo.td.settings import TdSettings

_HAND_DESIGNED = {"network.hidden", "network.direct", "network.initial_sd", "network.weights_seed"}


class Evolution(Family):
    module = "rlevo.methods.evolution"
    revision = 1
    # Of runs that a budget of steps may cut short. Raise it with the other.
    budget_revision: ClassVar[int] = 2

    evolution: EvolutionSettings
    neat: NeatSettings
    network: NetworkSettings
    td: TdSettings
    budget: BudgetSettings
    test: TestSettings

    def current_revision(self) -> int:
        return self.budget_revision if self.budget.steps else self.revision

    def unread(self) -> set[str]:
        keys = {"budget.episodes", "test.copies", *_HAND_DESIGNED}
        keys |= set() if self.network.recurrent else {"neat.cycle"}
        return keys | ({"td", "network.output"} if self.evolution.learning == "none" else set())

    def misfit(self, domain: Domain) -> str | None:
        spaces = domain.spaces()
        if self.evolution.learning != "none" and spaces.controls:
            return NEEDS_DISCRETE
        if self.evolution.learning != "none" and self.network.recurrent:
            return "it backpropagates, and so needs network.recurrent=false"
        inputs = sum(spaces.bins(self.network.bins or 1))
        return self.neat.too_large(inputs, spaces.outputs, self.evolution.population)

    def episodes(self, domain: Domain) -> int:
        return self.evolution.generations * self.evolution.round_size(domain.spaces().episodes_each)


class EvolvedQLearning(Evolution):
    module = "rlevo.methods.evolved_q_learning"

    def unread(self) -> set[str]:
        return super().unread() - {"budget.episodes"}

    def misfit(self, domain: Domain) -> str | None:
        if self.evolution.learning == "none":
            return "it starts from a network that evolved to learn; set evolution.learning"
        return super().misfit(domain)

    def episodes(self, domain: Domain) -> int:
        return super().episodes(domain) + self.budget.episodes


def _evolution(summary: str, **settings: Any) -> Method:
    bundle = {f"evolution.{key}": value for key, value in settings.items()}
    return Method(summary, Evolution, bundle)


METHODS = {
    "neat": _evolution("evolves networks that choose actions"),
    "fs-neat": Method("NEAT from a single link", Evolution, {"neat.wiring": "single"}),
    "neat+q": _evolution("evolves networks that learn Q-values", learning="darwinian"),
    "lamarckian-neat+q": _evolution("NEAT+Q, passing on what is learned", learning="lamarckian"),
    "epsilon-greedy-neat": _evolution("the best network plays most", selection="epsilon-greedy"),
    "softmax-neat": _evolution("better networks play more", selection="softmax"),
    "interval-neat": _evolution("the most promising network plays", selection="interval"),
    "epsilon-greedy-neat+q": _evolution(
        "NEAT+Q; the best network plays most", selection="epsilon-greedy", learning="darwinian"
    ),
    "softmax-neat+q": _evolution(
        "NEAT+Q; better networks play more", selection="softmax", learning="darwinian"
    ),
    "interval-neat+q": _evolution(
        "NEAT+Q; the most promising network plays", selection="interval", learning="darwinian"
    ),
    "replay-neat+q": _evolution(
        "NEAT+Q, first trained on saved episodes", learning="darwinian", replay=5
    ),
    "evolved-q-learning": Method(
        "Q-learning on the champion of a NEAT+Q run",
        EvolvedQLearning,
        {"evolution.learning": "darwinian"},
    ),
}
POLICY_KINDS = {"network": (NetworkFile, "rlevo.methods.casting")}
