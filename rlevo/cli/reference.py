"""`rlevo reference`, which `make reference` runs. It is for a clone, so --help leaves it out."""

from functools import partial
from pathlib import Path

import click


@click.command(hidden=True)
@click.argument("source", metavar="[DIR]", default="results", type=click.Path(path_type=Path))
def reference(source: Path) -> None:
    """Copy the finished standard experiments in DIR to results/reference/.

    Then write the report there, and the marked tables of README.md and docs/.
    """
    from rlevo.analysis.reference.copying import copy_experiment, write_reference_report
    from rlevo.analysis.reference.regions import Regions, pages
    from rlevo.errors import RlevoError
    from rlevo.experiment.file import built_in
    from rlevo.runner.processes import parallel_map
    from rlevo.runner.standard import standard_results
    from rlevo.store.destinations import REFERENCE
    from rlevo.store.files import write_atomically

    target = Path(*REFERENCE)
    if not source.is_dir():
        raise RlevoError(f"{source} is not a folder. `make reproduce-all` makes the runs.")
    results = {name: standard_results(name, source) for name in built_in()}
    finished = [conditions for conditions in results.values() if conditions]
    if not finished and not target.is_dir():
        raise RlevoError(f"{source} has no finished standard experiment. Run `make reproduce-all`.")
    for folder in parallel_map(partial(copy_experiment, target), finished):
        click.echo(folder)
    for path in write_reference_report(target):
        click.echo(path)
    if unfinished := [name for name, conditions in results.items() if not conditions]:
        click.echo(f"Not finished in {source}, so left as they were: {', '.join(unfinished)}")
    regions = Regions(target, results)
    for page in pages(Path()):
        if (text := regions.rewritten(page)) != page.read_text(encoding="utf-8"):
            write_atomically(page, text.encode())
            click.echo(page)
    for note in regions.waiting:
        click.echo(note)
