"""The `gp.*`, `bed.*` and `operator.*` settings."""

from pydantic import field_validator

from rlevo.gp.trees import MAX_DEPTH, SCALE, formula, parse
from rlevo.settings import Count, Real, Section, probability, setting


class GpSettings(Section):
    generations: Count = setting(100, "generations after the first", ge=0, le=1_000_000)
    population: Count = setting(1000, "trees that survive a generation", ge=2, le=100_000)
    children: Count = setting(20, "new trees in a generation", ge=1, le=10_000)
    depth: Count = setting(8, "the most levels in a tree", ge=1, le=MAX_DEPTH)
    top: Real = probability(0.32, "share of the population that is over-selected")
    from_top: Real = probability(0.8, "chance that a parent comes from that share")
    recombination: Real = probability(0.5, "chance that a child gets a subtree of a second parent")
    mutation: Real = probability(0.5, "chance that a subtree of a child is grown anew")
    constant: Real = setting(1.0, "constants lie between minus this and this", ge=0.001, le=1e6)


class BedSettings(Section):
    """The evolution of weights by which an operator is judged."""

    runs: Count = setting(50, "evolutions of weights on each problem", ge=1, le=1000)
    generations: Count = setting(50, "generations of each", ge=1, le=100_000)
    population: Count = setting(10, "networks that survive a generation", ge=1, le=100)
    children: Count = setting(10, "new networks in a generation", ge=1, le=100)
    crossover: Real = probability(0.5, "chance that a child has two parents")
    cuts: Count = setting(2, "points at which it changes parent", ge=1, le=8)
    mutation: Real = probability(0.5, "chance that the operator is applied")
    per_weight: bool = setting(True, "that chance is drawn for each weight, and not once a child")
    hidden: Count = setting(4, "hidden nodes", ge=1, le=8)
    slope: Real = setting(4.9, "of the sigmoid", gt=0, le=1e6)
    initial_weight: Real = setting(1.0, "first weights are uniform within this", ge=0, le=1e6)
    max_weight: Real = setting(8.0, "an operator's result is cut off at this size", gt=0, le=1e6)
    node_cost: Real = setting(1.0, "fitness lost for each node of the tree", ge=0, le=1e6)

    @property
    def networks(self) -> int:
        """Those that are evaluated to judge one operator on one problem."""
        return self.runs * (self.population + self.generations * self.children)


class OperatorSettings(Section):
    formula: str = setting(
        "U", "a weight's new value, from w, draws U, N and C, and a scale s", max_length=100_000
    )
    lowest: Real = setting(0.01, "the least s that is tried", ge=1e-6, le=1e6)
    highest: Real = setting(1.0, "the greatest", ge=1e-6, le=1e6)
    trials: Count = setting(17, "values of s, evenly spaced in ratio", ge=1, le=10_000)

    @field_validator("formula")
    @classmethod
    def _is_a_tree(cls, text: str) -> str:
        return formula(parse(text))

    @property
    def is_tuned(self) -> bool:
        return SCALE in parse(self.formula)

    def unread(self) -> set[str]:
        return set() if self.is_tuned else {"lowest", "highest", "trials"}
