"""Mutation operators for the weights of a network: evolved, or given as a formula."""

from rlevo.domain import Domain
from rlevo.domains.curve_fitting import CurveFitting
from rlevo.gp.settings import BedSettings, GpSettings, OperatorSettings
from rlevo.methods.contract import Family, Method
from rlevo.methods.sections import TestSettings
from rlevo.store.operators import OperatorFile

# On one problem, which is the longest stretch without a pause.
MAX_NETWORKS = 1_000_000


class OperatorSearch(Family):
    """An episode is one trial of an operator on the whole test bed."""

    bed: BedSettings
    test: TestSettings

    def unread(self) -> set[str]:
        return {"test.copies"}

    def misfit(self, domain: Domain) -> str | None:
        if not isinstance(domain, CurveFitting):
            return "it judges mutation operators on the problems of curve-fitting"
        bed = self.bed
        # Each generation takes the room of the larger of the two.
        if bed.runs * bed.generations * max(bed.population, bed.children) > MAX_NETWORKS:
            return (
                "bed.runs times bed.generations times the larger of bed.population and "
                f"bed.children passes the limit of {MAX_NETWORKS:,}"
            )
        return None


class GeneticProgramming(OperatorSearch):
    module = "rlevo.methods.operators.genetic_programming"
    revision = 2

    gp: GpSettings

    def episodes(self, domain: Domain) -> int:
        return self.gp.population + self.gp.generations * self.gp.children


class GivenOperator(OperatorSearch):
    module = "rlevo.methods.operators.given_operator"
    revision = 2

    operator: OperatorSettings

    def episodes(self, domain: Domain) -> int:
        return self.operator.trials if self.operator.is_tuned else 1


def _given(formula: str, summary: str) -> Method:
    return Method(summary, GivenOperator, {"operator.formula": formula})


METHODS = {
    "gp": Method("evolves a mutation operator by genetic programming", GeneticProgramming),
    "gaussian": _given("w + s * N", "adds Gaussian noise to a weight, with a tuned sigma"),
    "cauchy": _given("w + s * C", "adds heavy-tailed noise, with a tuned scale"),
    "uniform": _given("U", "replaces a weight by a uniform draw"),
}
POLICY_KINDS = {"mutation-operator": (OperatorFile, "rlevo.methods.operators.trials")}
