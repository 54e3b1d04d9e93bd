"""`rlevo verify`."""

import click

from rlevo.cli.options import WholeNumber
from rlevo.errors import RlevoError


@click.command()
@click.argument("experiment")
@click.option("--method", "methods", metavar="M", multiple=True, help="Repeatable. Default: all.")
@click.option("--seed", type=WholeNumber(0, 10**15), default=0, show_default=True, help="The run.")
def verify(experiment: str, methods: tuple[str, ...], seed: int) -> None:
    """Run one seed of EXPERIMENT again, and compare it with results/reference/.

    Every metric must be the same to the last digit. No results are kept.
    """
    from rlevo.runner.verifying import differences

    found = differences(experiment, methods, seed)
    for method, own in found.items():
        click.echo(f"{method}, seed {seed}: {'; '.join(own) or 'every metric is as committed'}")
    if any(found.values()):
        raise RlevoError(
            "not as committed. Runs repeat exactly only on one type of CPU and one set of library "
            "versions."
        )
