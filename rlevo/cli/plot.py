"""`rlevo plot`."""

from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="[DIR]", default="results", type=click.Path(path_type=Path))
@click.option(
    "--format",
    "suffix",
    type=click.Choice(["png", "svg", "pdf"], case_sensitive=False),
    default="png",
    show_default=True,
    help="The file type of the figures.",
)
@click.option("--no-reference", is_flag=True, help="Leave out the reference results.")
def plot(folder: Path, suffix: str, no_reference: bool) -> None:
    """Draw the figures of every experiment at or below DIR.

    DIR is `results` unless given. The figures go to figures/ in each experiment's folder.
    """
    from rlevo.analysis.figures import write_figures
    from rlevo.runner.processes import parallel_map
    from rlevo.store.folders import find_experiments

    found = find_experiments(folder, with_reference=not no_reference)
    for path in write_figures(found, suffix, parallel_map):
        click.echo(path)
