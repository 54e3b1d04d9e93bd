"""`rlevo run`."""

from typing import Any

import click


@click.command()
@click.argument("experiment")
@click.option("--method", "methods", metavar="M", multiple=True, help="Repeatable. Default: all.")
@click.option(
    "--preset",
    type=click.Choice(["quick", "standard", "paper"], case_sensitive=False),
    default="standard",
    show_default=True,
    help="Seconds; real results; or the published protocol, however long.",
)
@click.option("--runs", metavar="N", help="Runs of each method. Default: the preset's.")
@click.option("--seed", metavar="S", default="0", help="Run k uses seed S + k. Default: 0.")
@click.option(
    "--set",
    "assignments",
    metavar="[METHOD:]KEY=VALUE",
    multiple=True,
    help="Repeatable. `rlevo list EXPERIMENT` shows the keys.",
)
@click.option("--jobs", metavar="N", help="Worker processes. Default: all cores.")
@click.option("--out", metavar="DIR", default="results", show_default=True, help="For the results.")
@click.option("--dry-run", is_flag=True, help="Only show the runs that would start.")
def run(
    experiment: str,
    methods: tuple[str, ...],
    assignments: tuple[str, ...],
    dry_run: bool,
    **options: Any,
) -> None:
    """Run EXPERIMENT: a built-in name, or a TOML file.

    Finished runs are kept, so the same command again continues where it was stopped.
    """
    from rlevo.experiment.keys import parse_assignments
    from rlevo.runner.plan import Plan

    plan = Plan(experiment, methods, parse_assignments(assignments), **options)
    if dry_run:
        click.echo(plan.describe())
        return

    from rlevo.runner.pool import execute

    try:
        execute(plan, show_progress=True)
    except KeyboardInterrupt:
        click.echo("Stopped. The same command again continues from here.", err=True)
        raise SystemExit(130) from None

    from rlevo.analysis.scores import score_table

    click.echo(score_table(plan.results()))
    click.echo(f"\nCurves, policies and runs.csv are in {plan.folder}")
    click.echo(f"To draw them: rlevo plot {plan.options.out}")
