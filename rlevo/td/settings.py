"""The `td.*` settings."""

from pydantic import field_validator

from rlevo.settings import Count, Real, Section, probability, setting


class TdSettings(Section):
    alpha: Real = setting(0.1, "learning rate", ge=0, le=1e6)
    anneal: Count = setting(100, "episodes over which alpha falls to 0; 0: it stays", ge=0)
    gamma: Real = probability(0.95, "discount")
    trace_decay: Real = probability(0.0, "lambda, of accumulating eligibility traces")
    epsilon: Real = probability(0.05, "chance of a random action while learning")
    scale: Real = setting(1.0, "c: a value is c times the output", ge=-1e12, le=1e12)

    @field_validator("scale")
    @classmethod
    def _is_not_zero(cls, scale: float) -> float:
        if scale == 0:
            raise ValueError("it must not be 0")
        return scale


# How a policy plays when it is tested, and how a network that never learns always plays.
FROZEN = TdSettings(alpha=0, epsilon=0)
