"""The `linear.*`, `basis.*` and `batch.*` settings."""

from typing import Literal

from rlevo.settings import Count, Real, Section, probability, setting


class PredictionSettings(Section):
    update: Literal["expected", "sampled", "averaging"] = setting(
        "expected", "a sweep is the mean TD update; one sampled update a state; or an averager"
    )
    sweeps: Count = setting(1000, "sweeps through the states", ge=1, le=10**10)
    alpha: Real = setting(0.01, "learning rate", ge=0, le=1e6)
    gamma: Real = setting(0.99, "discount", ge=0, le=0.999999)
    residual: Real = probability(0.0, "phi: 0 is direct TD, and 1 the residual gradient")

    def unread(self) -> set[str]:
        return {"alpha", "residual"} if self.update == "averaging" else set()


class BasisSettings(Section):
    """Functions of each observed value, multiplied together in every combination."""

    kind: Literal["nearest", "interpolation", "polynomial", "gaussian"] = setting(
        "interpolation", "the nearest anchor; those around; powers; or bumps and a constant"
    )
    size: Count = setting(
        64, "per observed value: evenly spaced anchors or bumps, or the degree + 1", ge=2, le=10_000
    )
    width: Real = setting(1.0, "a Gaussian's sigma, in gaps between centres", ge=0.01, le=1e6)

    def unread(self) -> set[str]:
        return set() if self.kind == "gaussian" else {"width"}

    @property
    def reach(self) -> int:
        """The functions of one observed value that can be other than 0 at once."""
        return {"nearest": 1, "interpolation": 2}.get(self.kind, self.size)

    def features(self, observed: int) -> int:
        return self.size**observed + (self.kind == "gaussian")

    def active(self, observed: int) -> int:
        return self.reach**observed + (self.kind == "gaussian")


class BatchSettings(Section):
    fit: Literal["averager", "regression", "lstd"] = setting(
        "averager", "fitted Q iteration by weighted means or by least squares; or LSPI"
    )
    samples: Count = setting(100_000, "steps of random actions to learn from", ge=1, le=2_000_000)
    horizon: Count = setting(1, "samples from one start; 0: to the end of the episode", ge=0)
    gamma: Real = probability(0.99, "discount")
    iterations: Count = setting(1000, "the most iterations", ge=1, le=1_000_000)
    tolerance: Real = setting(1e-3, "it has converged when no weight moves further", ge=0)
    ridge: Real = setting(1e-6, "added to the diagonal, so that a solution exists", ge=1e-9, le=1e9)
    probe: Count = setting(10, "episodes that score each iteration for the curve", ge=1, le=10_000)

    def unread(self) -> set[str]:
        return {"ridge"} if self.fit == "averager" else set()
