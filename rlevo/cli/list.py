"""`rlevo list`."""

import click


@click.command("list")
@click.argument("name", metavar="[EXPERIMENT]", required=False)
@click.option("--toml", is_flag=True, help="Print a starter file that extends EXPERIMENT.")
def list_(name: str | None, toml: bool) -> None:
    """List the experiments, or one's methods, settings and claims."""
    from rlevo.experiment import listing
    from rlevo.experiment.experiment import Experiment

    if name:
        click.echo((listing.starter if toml else listing.details)(Experiment(name)))
    elif toml:
        raise click.UsageError("--toml needs an experiment, as in: rlevo list xor --toml")
    else:
        click.echo(listing.experiments())
