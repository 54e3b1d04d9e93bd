"""Linear values: prediction from a model, and control from a fixed set of samples."""

import math

from rlevo.domain import Domain
from rlevo.domains.markov import PredictionDomain
from rlevo.linear.files import LinearFile
from rlevo.linear.settings import BasisSettings, BatchSettings, PredictionSettings
from rlevo.methods.contract import Family, Method
from rlevo.methods.sections import CHOOSING, NEEDS_DISCRETE, TestSettings

# These keep an iteration to seconds, and its memory under a gigabyte.
MAX_WEIGHTS = 1_000_000
MAX_UNKNOWNS = 15_000
# Where all features are active at once, the equations are dense.
MAX_DENSE_UNKNOWNS = 4000
MAX_ENTRIES = 20_000_000
MAX_PRODUCTS = 500_000_000


class Prediction(Family):
    module = "rlevo.methods.linear.prediction"
    revision = 1

    linear: PredictionSettings

    def misfit(self, domain: Domain) -> str | None:
        if isinstance(domain, PredictionDomain):
            return None
        return "it needs a model and a policy to evaluate, such as baird has"

    def episodes(self, domain: Domain) -> int:
        return self.linear.sweeps


class BatchLearning(Family):
    module = "rlevo.methods.linear.batch"
    revision = 1

    batch: BatchSettings
    basis: BasisSettings
    test: TestSettings

    def unread(self) -> set[str]:
        return CHOOSING

    def misfit(self, domain: Domain) -> str | None:
        spaces = domain.spaces()
        if spaces.controls:
            return NEEDS_DISCRETE
        if spaces.actors > 1:
            return "its samples are the steps of one actor"
        ranges = zip(spaces.low, spaces.high, strict=True)
        if not all(0 < high - low < math.inf for low, high in ranges):
            return "it spreads its basis over each observed value's range, which must be finite"
        if self.batch.fit == "averager" and self.basis.kind not in ("nearest", "interpolation"):
            return "an averager needs anchors: basis.kind=nearest or interpolation"
        return self._too_large(len(spaces.scale), spaces.actions)

    def _too_large(self, observed: int, actions: int) -> str | None:
        solves = self.batch.fit != "averager"
        features, active = self.basis.features(observed), self.basis.active(observed)
        unknowns = MAX_DENSE_UNKNOWNS if active == features else MAX_UNKNOWNS
        limit = unknowns if solves else MAX_WEIGHTS
        if features * actions > limit:
            return (
                f"{self.basis.size}^{observed} features for each of {actions} actions pass the "
                f"limit of {limit:,} weights; lower basis.size, or use fewer observed values"
            )
        most = MAX_ENTRIES // max(active, actions)
        most = min(most, MAX_PRODUCTS // active**2) if solves else most
        if self.batch.samples > most:
            return f"with this basis, the limit of batch.samples is {most:,}"
        return None

    def episodes(self, domain: Domain) -> int:
        return self.batch.iterations


METHODS = {
    "td": Method("linear TD, off the policy that it evaluates", Prediction),
    "residual-gradient": Method(
        "descends the squared Bellman error", Prediction, {"linear.residual": 1}
    ),
    "averager": Method(
        "fitted value iteration by weighted means", Prediction, {"linear.update": "averaging"}
    ),
    "fitted-q": Method("fitted Q iteration on random steps, with an averager", BatchLearning),
    "lspi": Method(
        "least-squares policy iteration on random steps",
        BatchLearning,
        {
            "batch.fit": "lstd",
            "batch.iterations": 20,
            "basis.kind": "polynomial",
            "basis.size": 5,
        },
    ),
}
POLICY_KINDS = {"linear": (LinearFile, "rlevo.methods.linear.batch")}
