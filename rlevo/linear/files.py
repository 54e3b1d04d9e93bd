"""The policy file of linear Q-values."""

from typing import Literal, Self

from pydantic import model_validator

from rlevo.linear.settings import BasisSettings
from rlevo.store.policies import PolicyFile


class LinearFile(PolicyFile):
    """The action is the one whose weights give the observation's features the highest sum."""

    kind: Literal["linear"] = "linear"
    basis: BasisSettings
    # The range of each observed value, over which the basis is spread.
    low: list[float]
    high: list[float]
    # A row per action, with the last observed value changing fastest.
    weights: list[list[float]]

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if not 0 < len(self.low) == len(self.high) <= 32:
            raise ValueError("'low' and 'high' must have one entry per observed value, 32 at most")
        if any(low >= high for low, high in zip(self.low, self.high, strict=True)):
            raise ValueError("each 'low' must be under its 'high'")
        features = self.basis.features(len(self.low))
        if {len(row) for row in self.weights} != {features}:
            raise ValueError(f"'weights' must have a row of {features} numbers per action")
        return self
