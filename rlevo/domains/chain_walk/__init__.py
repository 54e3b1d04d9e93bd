"""The chain walks of Lagoudakis and Parr (2003). States count from 1. Actions: left, right."""

from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import model_validator

from rlevo.domain import Play, Spaces, World
from rlevo.domains.markov import DenseModel, MarkovDomain
from rlevo.settings import Count, Real, probability, setting

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Actions whose optimal values are this close count as equally good.
TIE = 1e-6


class ChainWalk(MarkovDomain):
    name = "chain-walk"
    revision = 1

    states: Count = setting(20, "states in the chain", ge=2, le=200)
    rewarded: tuple[Count, ...] = setting(
        (1, 20), "states in which a step earns 1", min_length=1, max_length=200
    )
    success: Real = probability(0.9, "chance that a move goes the chosen way, and not the other")
    gamma: Real = setting(0.9, "discount under which a policy is judged optimal", ge=0, le=0.999)

    @model_validator(mode="after")
    def _rewards_are_in_the_chain(self) -> Self:
        if not all(1 <= state <= self.states for state in self.rewarded):
            raise ValueError(
                f"domain.rewarded ({list(self.rewarded)}) must name states "
                f"from 1 to domain.states ({self.states})"
            )
        return self

    def spaces(self) -> Spaces:
        return Spaces.discrete((self.states,), low=(1,), actions=2)

    def model(self) -> DenseModel:
        states = np.arange(self.states)
        left = np.eye(self.states)[np.maximum(states - 1, 0)]
        right = np.eye(self.states)[np.minimum(states + 1, self.states - 1)]
        chosen, other = np.stack((left, right), axis=1), np.stack((right, left), axis=1)
        rewards = np.zeros((self.states, 2))
        rewards[np.subtract(self.rewarded, 1)] = 1
        transitions = self.success * chosen + (1 - self.success) * other
        return DenseModel(transitions, rewards, states[:, None] + 1.0)

    def measure(self, play: Play) -> dict[str, float]:
        """`value_loss` is the optimal value less the policy's, averaged over the states."""
        from rlevo.domains.markov.world import actions_taken

        model = self.model()
        taken = np.arange(self.states), actions_taken(model, play)
        optimal = model.optimal_action_values(self.gamma)
        best = optimal.max(axis=1)
        wrong = int((best - optimal[taken] > TIE).sum())
        loss = (best - model.action_values(taken[1], self.gamma)[taken]).mean()
        return {"optimal": int(wrong == 0), "wrong_states": wrong, "value_loss": round(loss, 6) + 0}

    def draw(self, world: World, observation: NDArray[np.float32], axes: "Axes") -> None:
        states = np.arange(1, self.states + 1)
        axes.plot(states, 0 * states, ".-", color="#aaaaaa")
        axes.plot(self.rewarded, np.zeros(len(self.rewarded)), "*", ms=18, color="#E69F00")
        axes.plot(observation[0], 0.15, "v", ms=12, color="#0072B2")
        axes.set(xlabel="state (stars: reward 1)", ylim=(-1, 1), yticks=[])
        axes.locator_params(axis="x", integer=True)
