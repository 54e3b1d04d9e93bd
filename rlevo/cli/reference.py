"""`rlevo reference`, which `make reference` runs. It is for a clone, so --help leaves it out."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import click

from rlevo.errors import RlevoError


@click.command(hidden=True)
@click.argument("source", metavar="[DIR]", default="results", type=click.Path(path_type=Path))
def reference(source: Path) -> None:
    """Copy the finished standard experiments in DIR to results/reference/.

    Then write the report there, and the marked tables of README.md and docs/.
    """
    from rlevo.store.destinations import REFERENCE, is_reference

    if not source.is_dir() or is_reference(source):
        raise RlevoError(f"{source} is not a folder of full runs. `make reproduce-all` makes one.")
    for step in (partial(_copy, source), _report, _fill_pages):
        for line in step(REFERENCE):
            click.echo(line)


def _copy(source: Path, target: Path) -> Iterator[str]:
    from rlevo.analysis.reference.copying import copy_experiment
    from rlevo.experiment.file import built_in
    from rlevo.runner.processes import parallel_map
    from rlevo.runner.standard import holds_standard, standard_results
    from rlevo.store.reference import refuse_other_files

    refuse_other_files(target, built_in())
    results = {name: standard_results(name, source) for name in built_in()}
    finished = [conditions for conditions in results.values() if conditions]
    if not finished and not target.is_dir():
        raise RlevoError(f"{source} has no finished standard experiment. Run `make reproduce-all`.")
    for changed in parallel_map(partial(copy_experiment, target), finished):
        if changed:
            yield f"Wrote {changed}"
    for folder in sorted(target.glob("*/")):
        if folder.name not in results or not holds_standard(folder):
            shutil.rmtree(folder)
            yield f"Removed {folder}: it is not the current standard runs of an experiment"
    if unfinished := [name for name, conditions in results.items() if not conditions]:
        yield f"Not finished in {source}: {', '.join(unfinished)}"


def _report(target: Path) -> Iterator[str]:
    from rlevo.analysis.report import linked_images, read_sections, write_report

    sections = read_sections(target)
    # To hold the figures too, the page would take another 3 MB.
    images = [linked_images(section.conditions, target) for section in sections]
    for path in write_report(target, sections, images):
        yield f"The report is in {path}"


def _fill_pages(target: Path) -> Iterator[str]:
    from rlevo.analysis.reference.regions import Regions, pages
    from rlevo.experiment.file import built_in
    from rlevo.store.files import write_if_changed

    regions = Regions(target, built_in())
    for page in pages(Path()):
        if write_if_changed(page, regions.rewritten(page).encode()):
            yield f"Wrote {page}"
