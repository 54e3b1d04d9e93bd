"""`rlevo report`."""

from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="[DIR]", default="results", type=click.Path(path_type=Path))
def report(folder: Path) -> None:
    """Compare the methods and judge the claims at or below DIR.

    DIR is `results` unless given. The report is printed, and written to DIR/report.md and, with
    its figures, to DIR/report.html.
    """
    from rlevo.analysis.report import as_text, embedded_images, read_sections, write_report
    from rlevo.runner.processes import parallel_map
    from rlevo.store.destinations import output_folder

    sections = read_sections(folder)
    click.echo(as_text(sections))
    images = parallel_map(embedded_images, [section.conditions for section in sections])
    for path in write_report(output_folder(folder), sections, images):
        click.echo(path)
