"""What a run of the mutation study saves in the place of a policy."""

from typing import Literal, Self

from pydantic import Field, model_validator

from rlevo.store.policies import PolicyFile


class OperatorFile(PolicyFile):
    kind: Literal["mutation-operator"] = "mutation-operator"
    # A weight's new value.
    formula: str
    # For a few old weights: the new value's quantiles, at the middles of equal shares.
    old_weights: list[float] = Field(min_length=1, max_length=10)
    quantiles: list[list[float]]

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if len(self.quantiles) != len(self.old_weights) or not all(self.quantiles):
            raise ValueError("'quantiles' must have a row of numbers for each old weight")
        return self
