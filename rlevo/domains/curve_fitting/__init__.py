"""Small supervised problems: the test bed for mutation operators, after Meuth's slides.

For methods that play episodes, an episode is the cases of the first of `domain.problems`, the
control is the prediction, and the score is minus the error.
"""

from typing import Self

from pydantic import model_validator

from rlevo.domain import Domain, Spaces, World
from rlevo.domains.curve_fitting.problems import Name, cases
from rlevo.settings import Real, setting


class CurveFitting(Domain):
    name = "curve-fitting"
    revision = 1

    problems: tuple[Name, ...] = setting(
        ("quadratic", "quintic", "waves", "mackey-glass"), "the test bed", min_length=1
    )
    unseen: tuple[Name, ...] = setting(
        ("kink", "saddle", "henon", "van-der-pol"), "problems for the final test alone"
    )
    variance: Real = setting(
        4.0, "of each problem's targets, in the units of its mean squared error", ge=1e-6, le=1e6
    )

    @model_validator(mode="after")
    def _none_is_repeated(self) -> Self:
        names = self.problems + self.unseen
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"{twice[0]} is named twice in domain.problems and domain.unseen")
        return self

    def error_scale(self, problem: Name) -> float:
        """Turns a squared error of the output into the units of `variance`."""
        return self.variance / float(cases(problem).targets.var())

    def spaces(self) -> Spaces:
        inputs = cases(self.problems[0]).inputs.shape[1]
        return Spaces((-1,) * inputs, (1,) * inputs, (1,) * inputs, controls=((0, 1),))

    def world(self) -> World:
        from rlevo.domains.curve_fitting.world import new_exercise

        return new_exercise(cases(self.problems[0]), self.error_scale(self.problems[0]))
