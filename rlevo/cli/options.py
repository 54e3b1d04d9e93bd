"""Options that several commands share."""

from decimal import Decimal, InvalidOperation
from typing import Any

import click


class WholeNumber(click.IntRange):
    """Takes 1e4 as well as 10000."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            number = Decimal(value)
            value = int(number) if number % 1 == 0 else value
        except InvalidOperation:
            pass
        return super().convert(value, param, ctx)


episode_seed = click.option(
    "--seed",
    type=WholeNumber(0, 10**15),
    default=0,
    show_default=True,
    help="Use the test episodes of the run with this seed.",
)

played_on = click.option(
    "--on",
    metavar="EXPERIMENT",
    help="Play in this experiment's domain. Default: the policy's own.",
)


def domain_to_play(policy: Any, experiment: str | None) -> Any:
    from rlevo.experiment.experiment import Experiment

    if not experiment:
        return policy.domain()
    return policy.domain(Experiment(experiment).domain_for(policy.file))
