"""`rlevo run`."""

from typing import Any

import click


@click.command()
@click.argument("experiments", metavar="EXPERIMENT...", nargs=-1, required=True)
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
@click.option(
    "--sweep", metavar="KEY=V1,V2", multiple=True, help="Repeatable. A grid of conditions."
)
@click.option("--cluster", metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
@click.option("--jobs", metavar="N", help="Worker processes. Default: all cores.")
@click.option("--out", metavar="DIR", default="results", show_default=True, help="For the results.")
@click.option("--dry-run", is_flag=True, help="Only show the runs that would start.")
def run(
    experiments: tuple[str, ...],
    methods: tuple[str, ...],
    assignments: tuple[str, ...],
    sweep: tuple[str, ...],
    dry_run: bool,
    **options: Any,
) -> None:
    """Run EXPERIMENT: a built-in name, a TOML file, gym:ENV_ID, or the Python file of a domain.

    Several share one pool of workers, and every option. Finished runs are kept, so the same
    command again continues where it was stopped.
    """
    from rlevo.experiment.request import parse_settings, parse_sweep
    from rlevo.runner.plan import plan_each

    settings, grid = parse_settings(assignments), parse_sweep(sweep)
    plans = plan_each(experiments, methods, settings, grid, **options)
    if dry_run:
        click.echo("\n".join(plan.describe() for plan in plans))
        return

    from rlevo.runner.pool import execute

    try:
        execute(plans, show_progress=True)
    except KeyboardInterrupt:
        click.echo("Stopped. The same command again continues from here.", err=True)
        raise SystemExit(130) from None

    from rlevo.analysis.scores import score_table
    from rlevo.analysis.sweeps import best_cells_table
    from rlevo.store.folders import read_experiment

    for index, plan in enumerate(plans):
        if plans[1:]:
            click.echo(("\n" if index else "") + plan.folder.name)
        click.echo(score_table(plan.results()))
        if best_cells := best_cells_table(read_experiment(plan.folder)):
            click.echo(f"\n{best_cells}")
        click.echo(f"\nCurves, policies and runs.csv are in {plan.folder}")
    # In a clone, the folder above holds all the reference results too.
    drawn = f"{plans[0].options.out} --no-reference" if plans[1:] else plans[0].folder
    click.echo(f"To draw them: rlevo plot {drawn}")
