"""Prints one table. Every measuring process imports this module, so it imports groups late."""

import importlib
from pathlib import Path

import click

from benchmarks.measuring import Row, rounded

# By module, the functions that yield rows.
_MODULES = {
    "against_neat_python": ("whole_loop", "breeding", "python_fitness"),
    "experiments": ("main_job", "learners", "baselines"),
    "growth": ("ten_times", "sparse"),
    "interfaces": ("through_gymnasium",),
    "compiling": ("first_compile",),
    "commands": ("start_up", "two_cores", "analysis"),
}
GROUPS = {group: module for module, groups in _MODULES.items() for group in groups}

HEADER = "| What | rlevo | Against | Ratio | Peak MB | Memory ratio |\n|---|--:|---|--:|--:|--:|"


def line(row: Row) -> str:
    ratio, memory_ratio = (rounded(each) if each else "" for each in (row.ratio, row.memory_ratio))
    ours, megabytes = f"{rounded(row.ours)} {row.unit}", f"{row.megabytes:,.0f}"
    return f"| {row.what} | {ours} | {row.against} | {ratio} | {megabytes} | {memory_ratio} |"


@click.command(epilog=f"The groups: {', '.join(GROUPS)}.")
@click.argument("groups", metavar="[GROUP]...", nargs=-1, type=click.Choice(list(GROUPS)))
@click.option(
    "--results",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default="results",
    show_default=True,
    help="The folder on which plot and report are timed.",
)
def main(groups: tuple[str, ...], results: Path) -> None:
    """Measure the named groups of rows, or else all, and print a Markdown table."""
    click.echo(HEADER)
    for name in groups or GROUPS:
        group = getattr(importlib.import_module(f"benchmarks.{GROUPS[name]}"), name)
        for row in group(results) if name == "analysis" else group():
            click.echo(line(row))


if __name__ == "__main__":
    main()
