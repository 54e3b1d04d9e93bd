"""The `td.*` settings."""

from pydantic import field_validator

from rlevo.settings import Count, Real, Section, probability, setting


class TdSettings(Section):
    alpha: Real = setting(0.1, "learning rate", ge=0, le=1e6)
    normalise: bool = setting(False, "alpha is divided by the squared size of a network's values")
    anneal: Count = setting(100, "episodes over which alpha falls to 0; 0: it stays", ge=0)
    gamma: Real = probability(0.95, "discount")
    trace_decay: Real = probability(0.0, "lambda, of accumulating eligibility traces")
    epsilon: Real = probability(0.05, "chance of a random action while learning")
    temperature: Real = setting(
        0.0, "of a network's Boltzmann exploration, in units of value; 0: none", ge=0, le=1e12
    )
    cooling: Real = probability(0.01, "share of the temperature that is left after the annealing")
    max_error: Real = setting(
        0.0, "a network learns from TD errors cut to this, in units of output; 0: no limit", ge=0
    )
    scale: Real = setting(1.0, "c: a value is c times the output", ge=-1e12, le=1e12)

    @field_validator("scale")
    @classmethod
    def _is_not_zero(cls, scale: float) -> float:
        if scale == 0:
            raise ValueError("it must not be 0")
        return scale

    def unread(self) -> set[str]:
        return set() if self.temperature and self.anneal else {"cooling"}


# How a policy plays when it is tested, and how a network that never learns always plays.
FROZEN = TdSettings(alpha=0, epsilon=0)
